Definition stirling_rest (x : R) : R := log_gamma x - ((x - 1 / 2) * ln x - x + ln (2 * PI) / 2).

(* One step of the rest, less one of some terms c of the series, by a derivative in t = 1 / (2 x + 1). *)
Lemma stirling_step (way : R) (c r d : R -> R) x : x >= 1 -> r 0 = 0 ->
  (forall t, 0 <= t < 1 -> is_derive (fun t => way * (ln (1 + t) - ln (1 - t) - 2 * t - r t)) t (d t)) ->
  (forall t, 0 < t < 1 -> d t > 0) -> c x - c (x + 1) = (x + 1 / 2) * r (1 / (2 * x + 1)) ->
  way * (stirling_rest (x + 1) - c (x + 1)) < way * (stirling_rest x - c x).
Proof.
  intros X Z D P C. set (t := 1 / (2 * x + 1)) in *. assert (T : t * (2 * x + 1) = 1) by (unfold t; field; lra).
  assert (0 < t < 1) by (split; nra).
  destruct (MVT_cor2 (fun t => way * (ln (1 + t) - ln (1 - t) - 2 * t - r t)) d 0 t) as (s & E & S);
    [lra|intros; apply is_derive_Reals, D; lra|].
  rewrite Z, Rplus_0_r, !Rminus_0_r in E. replace (1 + t) with (2 * t * (x + 1)) in E by lra.
  replace (1 - t) with (2 * t * x) in E by lra. rewrite !(ln_mult (2 * t)) in E by lra.
  assert (K : 0 < (x + 1 / 2) * (d s * t)) by (apply Rmult_lt_0_compat; [|apply Rmult_lt_0_compat; [apply P|]]; lra).
  rewrite <- E in K. unfold stirling_rest. rewrite log_gamma_next by lra.
  replace (c x) with (c (x + 1) + (x + 1 / 2) * r t) by lra. apply (f_equal (Rmult way)) in T. lra.
Qed.

Ltac by_stirling_step way c r d :=
  let t := fresh "t" in intro; apply (stirling_step way c r d); [easy|field|intros t ?|intros t ?|field; repeat split; nra];
  assert (0 <= t ^ 2 < 1) by nra; [auto_derive; [repeat split; repeat apply Rmult_integral_contrapositive_currified; lra|field; lra]|].

Lemma stirling_step0 x : x >= 1 -> 1 * (stirling_rest (x + 1) - 0) < 1 * (stirling_rest x - 0).
Proof.
  by_stirling_step 1 (fun _ : R => 0) (fun _ : R => 0) (fun t => 2 * t ^ 2 / (1 - t ^ 2)).
  apply Rdiv_lt_0_compat; nra.
Qed.

Lemma stirling_step1 x : x >= 1 -> -1 * (stirling_rest (x + 1) - 1 / (12 * (x + 1))) < -1 * (stirling_rest x - 1 / (12 * x)).
Proof.
  by_stirling_step (-1) (fun x => 1 / (12 * x)) (fun t => 2 / 3 * t ^ 3 / (1 - t ^ 2)) (fun t => 4 / 3 * t ^ 4 / (1 - t ^ 2) ^ 2).
  apply Rdiv_lt_0_compat; [apply Rmult_lt_0_compat|]; try apply pow_lt; lra.
Qed.

Definition stirling2 (x : R) : R := 1 / (12 * x) - 1 / (360 * x ^ 3).

Lemma stirling_step2 x : x >= 1 -> 1 * (stirling_rest (x + 1) - stirling2 (x + 1)) < 1 * (stirling_rest x - stirling2 x).
Proof.
  by_stirling_step 1 (fun x => 1 / (12 * x) - 1 / (360 * x ^ 3))
    (fun t => 2 / 45 * t ^ 3 * (13 * t ^ 4 - 36 * t ^ 2 + 15) / (1 - t ^ 2) ^ 3)
    (fun t => 32 / 45 * (5 - 2 * t ^ 2) * t ^ 6 / (1 - t ^ 2) ^ 4).
  apply Rdiv_lt_0_compat; [apply Rmult_lt_0_compat|]; try apply pow_lt; lra.
Qed.

Definition stirling3 (x : R) : R := stirling2 x + 1 / (1260 * x ^ 5).

Lemma stirling_step3 x : x >= 1 -> -1 * (stirling_rest (x + 1) - stirling3 (x + 1)) < -1 * (stirling_rest x - stirling3 x).
Proof.
  by_stirling_step (-1) (fun x => 1 / (12 * x) - 1 / (360 * x ^ 3) + 1 / (1260 * x ^ 5))
    (fun t => 2 / 315 * t ^ 3 * (107 * t ^ 8 - 274 * t ^ 6 + 780 * t ^ 4 - 462 * t ^ 2 + 105) / (1 - t ^ 2) ^ 5)
    (fun t => 32 / 315 * (13 * t ^ 4 - 42 * t ^ 2 + 189) * t ^ 8 / (1 - t ^ 2) ^ 6).
  apply Rdiv_lt_0_compat; [apply Rmult_lt_0_compat|]; try apply pow_lt; nra.
Qed.

Lemma keeps_falling (f : R -> R) x n : (forall x, x >= 1 -> f (x + 1) < f x) -> x >= 1 -> f (x + INR n) <= f x.
Proof.
  intros F X. induction n; [simpl; rewrite Rplus_0_r; lra|].
  rewrite S_INR, <- Rplus_assoc. generalize (F (x + INR n)) (pos_INR n). lra.
Qed.

(* Wallis's integrals give the constant of the series. *)
Definition wallis (n : nat) : R := RInt (fun t => sin t ^ n) 0 (PI / 2).

Lemma wallis_exists n : ex_RInt (fun t => sin t ^ n) 0 (PI / 2).
Proof. apply smooth_is_integrable. intro. now auto_derive. Qed.

Lemma quarter_integral (f d : R -> R) v : (forall t, is_derive f t (d t)) -> (forall t, ex_derive d t) ->
  is_RInt d 0 (PI / 2) v -> v = f (PI / 2) - f 0.
Proof.
  intros F D <-%(is_RInt_unique d). apply is_RInt_unique, (is_RInt_derive f d); auto.
  intros. apply (ex_derive_continuous d), D.
Qed.

Lemma wallis_next n : (INR n + 2) * wallis (S (S n)) = (INR n + 1) * wallis n.
Proof.
  apply Rminus_diag_uniq.
  rewrite (quarter_integral (fun t => - cos t * sin t ^ S n) (fun t => (INR n + 2) * sin t ^ S (S n) - (INR n + 1) * sin t ^ n) (_ - _)).
  - rewrite cos_PI2, sin_0. simpl. ring.
  - intro t. auto_derive; [easy|]. change (match n with O => 1 | _ => _ end) with (INR (S n)). rewrite S_INR. simpl.
    pose proof (cos_squared t) as C. simpl in C. rewrite !Rmult_1_r in C. ring [C].
  - intro. now auto_derive.
  - apply (@is_RInt_minus R_NormedModule); apply (@is_RInt_scal R_NormedModule), (@RInt_correct R_CompleteNormedModule), wallis_exists.
Qed.

Lemma wallis_falls n : wallis (S n) <= wallis n.
Proof.
  pose proof PI_RGT_0. apply RInt_le; try apply wallis_exists; [lra|]. intros t T.
  assert (0 <= sin t ^ n) by (apply pow_le, sin_ge_0; lra). destruct (SIN_bound t). simpl. nra.
Qed.

Lemma wallis_start : wallis 0 = PI / 2 /\ wallis 1 = 1.
Proof.
  split; [rewrite (quarter_integral (fun t => t) (fun t => sin t ^ 0) (wallis 0))
         |rewrite (quarter_integral (fun t => - cos t) (fun t => sin t ^ 1) (wallis 1))];
  try apply (@RInt_correct R_CompleteNormedModule), wallis_exists; try (intro; auto_derive; (easy || ring));
  rewrite ?cos_PI2, ?cos_0; ring.
Qed.

Lemma wallis_product n : (INR n + 1) * wallis (S n) * wallis n = PI / 2.
Proof.
  induction n; [destruct wallis_start as [-> ->]; simpl; ring|].
  rewrite S_INR, <- IHn. generalize (f_equal (Rmult (wallis (S n))) (wallis_next n)). lra.
Qed.

Lemma wallis_even n : let x := INR (S n) in
  wallis (2 * S n) = exp (stirling_rest (2 * x) - 2 * stirling_rest x + (ln (2 * PI) - 3 * ln 2 - ln x) / 2).
Proof.
  pose proof PI_RGT_0.
  assert (K : forall m, wallis (2 * m) = exp (log_gamma (2 * INR m + 1) - 2 * log_gamma (INR m + 1) + ln PI - (2 * INR m + 1) * ln 2)).
  { induction m.
    - simpl. rewrite (proj1 wallis_start), Rmult_0_r, Rplus_0_l, log_gamma_one, <- (exp_ln (PI / 2)), ln_div by lra. f_equal. ring.
    - pose proof (pos_INR m). pose proof (wallis_next (2 * m)) as W. rewrite mult_INR, IHm in W. simpl (INR 2) in W.
      replace (2 * S m)%nat with (S (S (2 * m))) by lia. apply (Rmult_eq_reg_l ((1 + 1) * INR m + 2)); [|lra]. rewrite W, S_INR.
      replace (2 * (INR m + 1) + 1) with (2 * INR m + 1 + 1 + 1) by ring.
      rewrite (log_gamma_next (_ + 1 + 1)), !(log_gamma_next (_ + 1)) by lra.
      replace ((1 + 1) * INR m + 2) with (2 * (INR m + 1)) by ring. replace (2 * INR m + 1 + 1) with (2 * (INR m + 1)) by ring.
      change (1 + 1) with 2. rewrite <- (exp_ln (2 * INR m + 1)) at 1 by lra. rewrite <- (exp_ln (2 * (INR m + 1))) at 1 by lra.
      rewrite <- !exp_plus, ln_mult by lra. f_equal. ring. }
  intro x. assert (x > 0) by (apply lt_0_INR; lia). rewrite K. fold x. unfold stirling_rest.
  rewrite !log_gamma_next, !ln_mult by lra. f_equal. field.
Qed.

Lemma stirling_rest_small n : let x := INR (S n) in -1 <= x * stirling_rest x <= 1.
Proof.
  intro x. assert (X : x >= 1) by (unfold x; rewrite S_INR; pose proof (pos_INR n); lra). pose proof PI_RGT_0.
  pose proof (wallis_even n) as E. fold x in E. cbv zeta in E. set (a := stirling_rest (2 * x) - 2 * stirling_rest x) in E.
  assert (P : wallis (2 * S n) > 0) by (rewrite E; apply exp_pos).
  assert (Q : 4 * x * (wallis (2 * S n) * wallis (2 * S n)) = PI * exp (2 * a)).
  { transitivity (exp (ln PI) * exp (2 * a)); [|now rewrite exp_ln].
    rewrite E, <- (exp_ln (4 * x)), <- !exp_plus by lra. f_equal.
    replace 4 with (2 * 2) by ring. rewrite !ln_mult by lra. field. }
  assert (2 * x <= (2 * x + 1) * exp (2 * a) /\ exp (2 * a) <= 1) as [L U].
  { generalize (wallis_product (2 * S n)) (wallis_falls (2 * S n)) (wallis_product (S (2 * n))) (wallis_falls (S (2 * n))).
    rewrite <- (S_INR (S _)). replace (S (S (2 * n))) with (2 * S n)%nat by lia. rewrite mult_INR. fold x. simpl (INR 2).
    set (w := wallis (2 * S n)) in *. intros A B C D. apply (Rmult_le_compat_l w) in B, D; try lra.
    assert (PI / 2 <= (2 * x + 1) * (w * w) /\ 2 * x * (w * w) <= PI / 2) as [] by (split; nra).
    pose proof (f_equal (Rmult (2 * x + 1)) Q). split; apply (Rmult_le_reg_l PI); try lra. clear A B C D E Q. nra. }
  assert (a <= 0) by (generalize (exp_ineq1_le (2 * a)); lra).
  assert (-1 <= 4 * x * a).
  { generalize (exp_ineq1_le (- (2 * a))) (exp_plus (2 * a) (- (2 * a))) (exp_pos (- (2 * a))). rewrite Rplus_opp_r, exp_0.
    intros. assert (2 * x * exp (- (2 * a)) <= 2 * x + 1) by nra. nra. }
  generalize (keeps_falling _ x (S n) stirling_step0 X) (keeps_falling _ x (S n) stirling_step1 X). fold x.
  replace (x + x) with (2 * x) by ring. assert (x * (1 / (12 * x) - 1 / (12 * (2 * x))) = 1 / 24) by (field; lra).
  unfold a in *. intros. split; nra.
Qed.

Lemma stirling_sign way (c : R -> R) x : is_integer x -> x > 0 -> way = 1 \/ way = -1 ->
  (forall y, y >= 1 -> -1 <= y * c y <= 1) ->
  (forall y, y >= 1 -> way * (stirling_rest (y + 1) - c (y + 1)) < way * (stirling_rest y - c y)) ->
  way * (stirling_rest x - c x) > 0.
Proof.
  intros I X W C F. destruct (integer_natural x I) as [m M]; [lra|].
  assert (1 <= x) by (apply integer_gap; [apply integer_literal|easy|lra]).
  pose (f y := way * (stirling_rest y - c y)). change (f x > 0). assert (f (x + 1) < f x) by (apply F; lra).
  apply Rnot_le_gt. intro. destruct (nfloor_ex (2 / - f (x + 1))) as [n [_ N]]; [apply Rdiv_le_0_compat; lra|].
  pose proof (pos_INR n). apply Rlt_div_l in N; [|lra].
  assert (K : f (x + 1 + INR n) <= f (x + 1)) by (apply (keeps_falling f _ _ F); lra).
  generalize (stirling_rest_small (m + n)) (C (x + 1 + INR n) ltac:(lra)). cbv zeta.
  replace (INR (S (m + n))) with (x + 1 + INR n) by (rewrite S_INR, plus_INR; lra). intros.
  assert (-2 <= (x + 1 + INR n) * f (x + 1 + INR n)) by (unfold f; destruct W as [-> | ->]; lra). nra.
Qed.

Lemma small_share y k n : y >= 1 -> k >= 12 -> 0 <= y * (1 / (k * y ^ S n)) <= 1 / 12.
Proof.
  intros Y K. assert (1 <= y ^ n) by (apply pow_R1_Rle; lra). assert (12 <= k * y ^ n) by nra.
  replace (y * _) with (1 / (k * y ^ n)) by (simpl; field; lra). destruct (reciprocal_cases (k * y ^ n)) as [|[|]]; nra.
Qed.

Ltac by_stirling_sign way c step :=
  let I := fresh in let X := fresh in let y := fresh in let Y := fresh in
  intros I X; generalize (fun W C => stirling_sign way c _ I X W C step); unfold stirling_rest, stirling3, stirling2;
  let K := fresh in intro K; specialize (K ltac:(lra)); lapply K;
  [lra|intros y Y; generalize (small_share y 12 0 Y) (small_share y 360 2 Y) (small_share y 1260 4 Y); rewrite pow_1; lra].

Lemma stirling_bound0 x : is_integer x -> x > 0 -> log_gamma x > (x - 1 / 2) * ln x - x + ln (2 * PI) / 2.
Proof. by_stirling_sign 1 (fun _ : R => 0) stirling_step0. Qed.

Lemma stirling_bound1 x : is_integer x -> x > 0 -> log_gamma x < (x - 1 / 2) * ln x - x + ln (2 * PI) / 2 + 1 / (12 * x).
Proof. by_stirling_sign (-1) (fun x => 1 / (12 * x)) stirling_step1. Qed.

Lemma stirling_bound2 x : is_integer x -> x > 0 ->
  log_gamma x > (x - 1 / 2) * ln x - x + ln (2 * PI) / 2 + 1 / (12 * x) - 1 / (360 * x ^ 3).
Proof. by_stirling_sign 1 stirling2 stirling_step2. Qed.

Lemma stirling_bound3 x : is_integer x -> x > 0 ->
  log_gamma x < (x - 1 / 2) * ln x - x + ln (2 * PI) / 2 + 1 / (12 * x) - 1 / (360 * x ^ 3) + 1 / (1260 * x ^ 5).
Proof. by_stirling_sign (-1) stirling3 stirling_step3. Qed.

Lemma log_gamma_far z (G : R -> Prop) : let x := IZR z in x > 0 ->
  (forall r, 0 <= r <= 1 -> G ((x - 1 / 2) * ln x - x + ln (2 * PI) / 2 + 1 / (12 * x) - 1 / (360 * x ^ 3) + r / (1260 * x ^ 5))) ->
  G (log_gamma x).
Proof.
  intros x X K. generalize (stirling_bound2 x (integer_literal z) X) (stirling_bound3 x (integer_literal z) X).
  set (s := _ - 1 / (360 * _)) in *. pose proof (pow_lt x 5 X). assert (1260 * x ^ 5 * (1 / (1260 * x ^ 5)) = 1) by (field; lra).
  intros. replace (log_gamma x) with (s + (log_gamma x - s) * (1260 * x ^ 5) / (1260 * x ^ 5)) by (field; lra).
  apply K. generalize dependent (x ^ 5). intros. split; nra.
Qed.
