Definition erf (x : R) : R := 2 / sqrt PI * RInt (fun t => exp (- t ^ 2)) 0 x.

Definition erfc (x : R) : R := 1 - erf x.

Lemma erf_by_erfc x : erf x = 1 - erfc x.
Proof. unfold erfc. ring. Qed.

Lemma root_of_pi : sqrt PI > 1 /\ sqrt PI * sqrt PI = PI.
Proof. generalize PI2_3_2 (sqrt_pos PI) (sqrt_sqrt PI). intros A B C. rewrite C by lra. nra. Qed.

Lemma smooth_is_integrable (f : R -> R) a b : (forall t, ex_derive f t) -> ex_RInt f a b.
Proof. intro D. apply (@ex_RInt_continuous R_CompleteNormedModule). intros. apply (ex_derive_continuous f), D. Qed.

Lemma slope_erfc x : derivable_pt_lim erfc x (-2 * exp (- x ^ 2) / sqrt PI).
Proof.
  pose proof root_of_pi. apply is_derive_Reals. unfold erfc, erf. auto_derive; [repeat split|simpl; field; lra].
  - apply smooth_is_integrable. intro. now auto_derive.
  - apply filter_forall. intro. apply continuity_pt_filterlim, (ex_derive_continuous (fun t => exp (- t ^ 2))). now auto_derive.
Qed.

Lemma erfc_zero : erfc 0 = 1.
Proof. unfold erfc, erf. rewrite RInt_point. unfold zero. simpl. ring. Qed.

(* Derivatives of terms in erfc, which is first made a variable so that nothing looks into it. *)
Ltac with_erfc :=
  apply is_derive_Reals; generalize (fun x => proj2 (is_derive_Reals _ _ _) (slope_erfc x)); generalize erfc;
  let f := fresh "f" in let D := fresh "D" in intros f D;
  auto_derive; [repeat split; try (eexists; apply D)|rewrite ?(is_derive_unique (fun x : R => f x) _ _ (D _))].

Lemma never_falls f d a b : a <= b -> (forall s, a <= s <= b -> derivable_pt_lim f s (d s) /\ d s >= 0) -> f a <= f b.
Proof.
  intros [L| ->] D; [|lra]. destruct (MVT_cor2 f d a b L) as (s & ? & ?); [apply D; lra|]. destruct (D s); [lra|nra].
Qed.

Lemma stays f a b : (forall s, derivable_pt_lim f s 0) -> f a = f b.
Proof.
  intro D. destruct (Rtotal_order a b) as [L|[->|L]]; [|easy|]; destruct (MVT_cor2 f (fun _ => 0) _ _ L) as (? & ? & _); auto; lra.
Qed.

Lemma erfc_mirrored x : erfc x = 2 - erfc (- x).
Proof.
  enough (erfc x + erfc (- x) = erfc 0 + erfc (- 0)) as E by (rewrite Ropp_0, erfc_zero in E; lra).
  apply (stays (fun t => erfc t + erfc (- t))). intro s. with_erfc. replace ((- s) ^ 2) with (s ^ 2) by ring. ring.
Qed.

Lemma erfc_falls x y : x < y -> - erfc x < - erfc y.
Proof.
  intro L. destruct (MVT_cor2 erfc _ x y L (fun s _ => slope_erfc s)) as (s & E & _). destruct root_of_pi.
  assert (0 < exp (- s ^ 2) / sqrt PI) by (apply Rdiv_lt_0_compat; [apply exp_pos|lra]). nra.
Qed.

Definition gauss_rest (x : R) : R := RInt (fun t => exp (- x ^ 2 * (1 + t ^ 2)) / (1 + t ^ 2)) 0 1.

Lemma slope_gauss_rest x : is_derive gauss_rest x (- sqrt PI * exp (- x ^ 2) * (1 - erfc x)).
Proof.
  destruct root_of_pi as [? _]. set (h u t := exp (- u ^ 2 * (1 + t ^ 2)) / (1 + t ^ 2)).
  set (k u t := -2 * u * exp (- (u * u) * (1 + t * t))).
  assert (D : forall u t, is_derive (fun z => h z t) u (k u t)).
  { intros. unfold h, k. auto_derive; [easy|]. rewrite !Rmult_1_r. field. nra. }
  replace (_ * _) with (RInt (fun t => Derive (fun u => h u t) x) 0 1).
  - apply (is_derive_RInt_param h).
    + apply filter_forall. intros. eexists. apply D.
    + intros t _. apply continuity_2d_pt_ext with k; [intros; symmetry; apply is_derive_unique, D|]. unfold k.
      repeat first [apply continuity_2d_pt_id1|apply continuity_2d_pt_id2|apply continuity_2d_pt_const
        |apply continuity_2d_pt_mult|apply continuity_2d_pt_plus|apply continuity_2d_pt_opp
        |apply (continuity_1d_2d_pt_comp exp); [apply derivable_continuous_pt, derivable_pt_exp|]].
    + apply filter_forall. intro. apply smooth_is_integrable. intro. unfold h. auto_derive. nra.
  - rewrite (RInt_ext _ (k x)) by (intros; apply is_derive_unique, D). apply is_RInt_unique.
    set (F t := sqrt PI * exp (- x ^ 2) * erfc (x * t)). replace (_ * _) with (F 1 - F 0).
    + apply (is_RInt_derive F); intros t _; [|apply (ex_derive_continuous (k x)); unfold k; now auto_derive].
      apply is_derive_Reals. unfold F. with_erfc. unfold k.
      replace (- (x * x) * (1 + t * t)) with (- (x * (x * 1)) + - (x * t) ^ 2) by ring. rewrite exp_plus. field. lra.
    + unfold F. rewrite Rmult_0_r, Rmult_1_r, erfc_zero. ring.
Qed.

(* The Gaussian integral: the left side has no slope, and its value at 0 is atan 1. *)
Lemma gauss_identity x : PI / 4 * (1 - erfc x) ^ 2 + gauss_rest x = PI / 4.
Proof.
  destruct root_of_pi as [? S]. rewrite (stays (fun t => PI / 4 * (1 - erfc t) ^ 2 + gauss_rest t) x 0).
  - rewrite erfc_zero. replace (gauss_rest 0) with (atan 1 - atan 0); [rewrite atan_1, atan_0; ring|].
    symmetry. apply is_RInt_unique, (is_RInt_derive atan); intros t _.
    + auto_derive; [easy|]. replace (- 0 ^ 2 * _) with 0 by ring. rewrite exp_0. field. nra.
    + apply (ex_derive_continuous (fun t => exp (- 0 ^ 2 * (1 + t ^ 2)) / (1 + t ^ 2))). auto_derive. nra.
  - intro s. eapply slope_is.
    + apply derivable_pt_lim_plus; [|apply is_derive_Reals, slope_gauss_rest].
      instantiate (1 := PI / sqrt PI * exp (- s ^ 2) * (1 - erfc s)). with_erfc. field. lra.
    + rewrite <- S at 1. field. lra.
Qed.

Lemma gauss_rest_bounds x : 0 < gauss_rest x <= exp (- x ^ 2).
Proof.
  set (h t := exp (- x ^ 2 * (1 + t ^ 2)) / (1 + t ^ 2)). change (0 < RInt h 0 1 <= exp (- x ^ 2)).
  assert (D : forall t, ex_derive h t) by (intro; unfold h; auto_derive; nra).
  assert (B : forall t, 0 < h t <= exp (- x ^ 2)).
  { intro t. assert (h t * (1 + t ^ 2) = exp (- x ^ 2 * (1 + t ^ 2))) by (unfold h; field; nra).
    pose proof (exp_pos (- x ^ 2 * (1 + t ^ 2))). generalize (pow2_ge_0 t) (pow2_ge_0 x). intros.
    assert (exp (- x ^ 2 * (1 + t ^ 2)) <= exp (- x ^ 2)) by (apply rises_weakly; [apply exp_increasing|nra]).
    assert (0 < h t) by nra. nra. }
  split; [apply RInt_gt_0; [lra|intros; apply B|intros; apply (ex_derive_continuous h), D]|].
  replace (exp _) with (RInt (fun _ => exp (- x ^ 2)) 0 1) by (rewrite RInt_const; cbn; unfold mult; cbn; ring).
  apply RInt_le; [lra|now apply smooth_is_integrable|apply ex_RInt_const|intros; apply B].
Qed.

Lemma erfc_bound x : 0 < erfc x < 2.
Proof.
  generalize (gauss_identity x) (gauss_rest_bounds x) PI2_3_2. intros. assert ((1 - erfc x) ^ 2 < 1) by nra. split; nra.
Qed.

Lemma below_vanishing f d x : x > 0 -> (forall s, s > 0 -> derivable_pt_lim f s (d s) /\ d s >= 0) ->
  (forall y, y >= 1 -> f y <= 2 * exp (- y ^ 2)) -> f x <= 0.
Proof.
  intros X D B. apply Rnot_lt_le. intro N. set (y := x + 1 + Rabs (ln (f x / 2))).
  assert (x < y /\ 1 < y /\ - y < ln (f x / 2)) as (? & ? & ?) by (unfold y; by_cases; lra).
  assert (f x <= f y) by (apply (never_falls f d); [|intros; apply D]; lra).
  assert (exp (- y ^ 2) < f x / 2) by (rewrite <- (exp_ln (f x / 2)) by lra; apply exp_increasing; nra).
  generalize (B y). lra.
Qed.

Definition erfc_tail (x : R) : R := exp (- x ^ 2) / (x * sqrt PI).

Lemma erfc_tail_positive x : x > 0 -> erfc_tail x > 0.
Proof. intro. destruct root_of_pi. apply Rdiv_lt_0_compat; [apply exp_pos|nra]. Qed.

Lemma erfc_far x : x > 0 -> erfc_tail x * (1 - (1 / x) ^ 2 / 2) <= erfc x <= erfc_tail x.
Proof.
  intro X. destruct root_of_pi as [? _]. split; apply Rminus_le.
  - apply (below_vanishing (fun s => erfc_tail s * (1 - (1 / s) ^ 2 / 2) - erfc s) (fun s => 3 / 2 * erfc_tail s / s ^ 3) x X).
    + intros s S. split; [unfold erfc_tail; with_erfc; try nra; simpl; field; lra|].
      pose proof (erfc_tail_positive s S). left. apply Rdiv_lt_0_compat; [lra|now apply pow_lt].
    + intros y Y. generalize (erfc_bound y) (pow2_ge_0 (1 / y)) (erfc_tail_positive y ltac:(lra)). intros.
      replace (exp (- y ^ 2)) with (erfc_tail y * (y * sqrt PI)) by (unfold erfc_tail; field; lra).
      assert (1 <= y * sqrt PI) by nra. nra.
  - apply (below_vanishing (fun s => erfc s - erfc_tail s) (fun s => erfc_tail s / s) x X).
    + intros s S. split; [unfold erfc_tail; with_erfc; try nra; simpl; field; lra|].
      left. apply Rdiv_lt_0_compat; [now apply erfc_tail_positive|easy].
    + intros y Y. generalize (gauss_identity y) (gauss_rest_bounds y) PI2_3_2 (erfc_bound y) (erfc_falls 0 y ltac:(lra)).
      rewrite erfc_zero. pose proof (erfc_tail_positive y ltac:(lra)). intros.
      assert (erfc y <= 1 - (1 - erfc y) ^ 2) by nra. nra.
Qed.

Lemma log_of_erfc x : x > 1 ->
  - x ^ 2 - ln (x * sqrt PI) + ln (1 - (1 / x) ^ 2 / 2) <= ln (erfc x) <= - x ^ 2 - ln (x * sqrt PI).
Proof.
  intro X. destruct root_of_pi as [? _], (erfc_far x), (erfc_bound x); try lra. pose proof (erfc_tail_positive x ltac:(lra)).
  assert (0 < 1 / x < 1) by (destruct (reciprocal_cases x) as [|[|]]; split; nra). assert (0 < 1 - (1 / x) ^ 2 / 2) by nra.
  replace (- x ^ 2 - _) with (ln (erfc_tail x)) by (unfold erfc_tail; rewrite ln_div, ln_exp; try apply exp_pos; nra).
  rewrite <- ln_mult by easy. split; apply ln_le; nra.
Qed.

Lemma erfc_in_tail x (G : R -> Prop) : x > 0 ->
  (forall r, 0 <= r <= 1 / 2 -> G (erfc_tail x * (1 - r / x ^ 2))) -> G (erfc x).
Proof.
  intros X K. generalize (erfc_far x X) (erfc_tail_positive x X). intros B T.
  set (r := (1 - erfc x / erfc_tail x) * x ^ 2).
  assert (E : erfc x = erfc_tail x * (1 - r / x ^ 2)) by (unfold r; field; lra). rewrite E in *. apply K.
  replace ((1 / x) ^ 2 / 2) with (1 / 2 / x ^ 2) in B by (field; lra).
  pose proof (Rinv_0_lt_compat _ (pow_lt x 2 X)). unfold Rdiv in *. generalize dependent (/ x ^ 2). clearbody r. intros c ? ? _ ?.
  assert (0 <= r * c <= 1 / 2 * c) by (split; nra). split; nra.
Qed.

Lemma leads_erfc_far P f : at_last P (fun u => f u > 0) -> limit1_in (fun u => 1 / f u) P 0 0 ->
  forall l g, leads P (fun u => erfc_tail (f u)) l g -> leads P (fun u => erfc (f u)) l g.
Proof.
  intros (d & D & K) F l g T. set (q v := if Rlt_dec 0 v then erfc (1 / v) / erfc_tail (1 / v) else 1).
  assert (Q : q 0 = 1) by (unfold q; destruct Rlt_dec; lra).
  assert (C : continuity_pt q 0).
  { intros e E. exists (Rmin e 1). split; [apply Rmin_pos; lra|]. intros v [_ N]. simpl in *. rewrite Q. unfold q.
    destruct Rlt_dec as [V|]; [|now rewrite R_dist_eq]. assert (v < e /\ v < 1) by (revert N; unfold R_dist; by_cases; lra).
    assert (W : 1 / v > 0) by (apply Rdiv_lt_0_compat; lra). generalize (erfc_far _ W) (erfc_tail_positive _ W).
    replace (1 / (1 / v)) with v by (field; lra). generalize (erfc (1 / v)) (erfc_tail (1 / v)). intros a t B Z.
    replace a with (a / t * t) in B by (field; lra). assert (1 - v ^ 2 / 2 <= a / t <= 1) by (split; nra).
    apply Rabs_def1; nra. }
  replace l with (q 0 * l) by (rewrite Q; ring).
  eapply tends_at_last; [|exact (limit_mul _ _ _ _ _ _ (tends_through _ _ _ _ _ C F) T)].
  exists d. split; [easy|]. intros u U N. specialize (K u U N). cbv beta in *. pose proof (erfc_tail_positive _ K). unfold q.
  destruct Rlt_dec as [|[]]; [|apply Rdiv_lt_0_compat; lra]. replace (1 / (1 / f u)) with (f u) by (field; lra). field. lra.
Qed.

Fixpoint erf_series (n : nat) (k : Z) (y rest : R) : R :=
  match n with O => rest | S m => 1 + y / IZR k * erf_series m (k + 2) y rest end.

(* By parts, n times. *)
Lemma gauss_moment x n : x > 0 -> forall m f, f 0 = 0 -> (forall t, is_derive f t (t ^ m * exp (- t ^ 2))) ->
  exists r, 0 <= r <= exp (x ^ 2) /\ f x = x ^ S m / INR (S m) / exp (x ^ 2) * erf_series n (Z.of_nat m + 3) (2 * x ^ 2) r.
Proof.
  intro X. pose proof (exp_pos (x ^ 2)). induction n; intros m f Z D.
  all: pose proof (lt_0_INR _ (Nat.lt_0_succ m)) as M; pose proof (pow_lt x m X).
  - assert (f 0 <= f x).
    { apply (never_falls f (fun t => t ^ m * exp (- t ^ 2))); [lra|]. intros s S. split; [apply is_derive_Reals, D|].
      generalize (pow_le s m (proj1 S)) (exp_pos (- s ^ 2)). nra. }
    assert (B : 0 ^ S m / INR (S m) - f 0 <= x ^ S m / INR (S m) - f x).
    { apply (never_falls (fun t => t ^ S m / INR (S m) - f t) (fun t => t ^ m * (1 - exp (- t ^ 2)))); [lra|]. intros s S. split.
      - apply is_derive_Reals. auto_derive; [eexists; apply D|]. rewrite (is_derive_unique (fun x : R => f x) _ _ (D _)).
        simpl in *. field. lra.
      - assert (exp (- s ^ 2) <= 1) by (rewrite <- exp_0; apply rises_weakly; [apply exp_increasing|nra]).
        generalize (pow_le s m (proj1 S)). nra. }
    rewrite pow_i, Z in * by lia. assert (0 < x ^ S m / INR (S m)) by (apply Rdiv_lt_0_compat; [now apply pow_lt|easy]).
    generalize dependent (x ^ S m / INR (S m)). intros c ? ?. assert (f x / c * c = f x) by (field; lra).
    exists (f x / c * exp (x ^ 2)). assert (0 <= f x / c <= 1) by (split; nra). split; [nra|cbn [erf_series]; field; lra].
  - destruct (IHn (S (S m)) (fun t => (INR (S m) * f t - t ^ S m * exp (- t ^ 2)) / 2)) as (r & B & E).
    + rewrite Z. simpl. lra.
    + intro t. auto_derive; [eexists; apply D|]. rewrite (is_derive_unique (fun x : R => f x) _ _ (D _)). simpl. field.
    + exists r. split; [easy|]. cbn [erf_series]. replace (Z.of_nat m + 3 + 2)%Z with (Z.of_nat (S (S m)) + 3)%Z by lia.
      rewrite exp_Ropp, plus_IZR, <- INR_IZR_INZ, !S_INR in *. apply Rmult_eq_reg_l with (INR m + 1); [|lra].
      match type of E with (?a - ?b) / 2 = ?c => replace a with (2 * c + b) by lra end. simpl in *. field. lra.
Qed.

Lemma erfc_near n x (G : R -> Prop) : x > 0 ->
  (forall y, 2 * x ^ 2 <= y <= 2 * x ^ 2 -> forall r, 0 <= r <= exp (x ^ 2) ->
   G (1 - 2 * x / sqrt PI / exp (x ^ 2) * erf_series n 3 y r)) -> G (erfc x).
Proof.
  intros X K. specialize (K _ (conj (Rle_refl _) (Rle_refl _))). destruct root_of_pi as [? _]. pose proof (exp_pos (x ^ 2)).
  destruct (gauss_moment x n X 0 (fun t => sqrt PI / 2 * (1 - erfc t))) as (r & B%K & E).
  - rewrite erfc_zero. ring.
  - intro t. apply is_derive_Reals. with_erfc. simpl. field. lra.
  - replace (erfc x) with (1 - 2 / sqrt PI * (sqrt PI / 2 * (1 - erfc x))) by (field; lra). rewrite E.
    eapply eq_ind; [exact B|]. simpl in *. field. lra.
Qed.

Lemma erf_series_shorter n m y r low high (G : R -> Prop) : low <= erf_series m (3 + 2 * Z.of_nat n) y r <= high ->
  (forall s, low <= s <= high -> G (erf_series n 3 y s)) -> G (erf_series (n + m) 3 y r).
Proof.
  intros B K. apply K in B. eapply eq_ind; [exact B|]. clear. generalize 3%Z.
  induction n; intro k; [now rewrite Z.add_0_r|]. cbn [erf_series Nat.add]. rewrite <- IHn. do 4 f_equal. lia.
Qed.

(* Interval is slow on one long term, so the last m terms of the series are bounded first. *)
Ltac shorten_series n m bits :=
  lazymatch goal with |- context [erf_series ?count 3 ?y ?r] =>
    let k := eval vm_compute in (3 + 2 * Z.of_nat n)%Z in
    let t := eval cbv [erf_series Z.add Pos.add Pos.succ Pos.add_carry] in (erf_series m k y r) in
    let B := fresh in interval_intro t with (i_prec bits) as B;
    pattern (erf_series count 3 y r); apply (erf_series_shorter n m y r _ _ _ B); clear B; intros
  end.
