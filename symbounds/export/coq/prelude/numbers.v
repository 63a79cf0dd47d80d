Definition is_integer (x : R) : Prop := exists z : Z, x = IZR z.

Definition floor (x : R) : R := IZR (Int_part x).

Definition ceil (x : R) : R := - floor (- x).

(* x to the power y, wherever that is a real number; 0 to the power 0 is 1. *)
Definition power (x y : R) : R :=
  if Rlt_dec 0 x then exp (y * ln x)
  else if Req_EM_T y (floor y) then powerRZ x (Int_part y) else 0.

Lemma integer_literal z : is_integer (IZR z).
Proof. now exists z. Qed.

Lemma integer_floor x : is_integer (floor x).
Proof. apply integer_literal. Qed.

Lemma integer_add x y : is_integer x -> is_integer y -> is_integer (x + y).
Proof. intros [a ->] [b ->]. exists (a + b)%Z. now rewrite plus_IZR. Qed.

Lemma integer_mul x y : is_integer x -> is_integer y -> is_integer (x * y).
Proof. intros [a ->] [b ->]. exists (a * b)%Z. now rewrite mult_IZR. Qed.

Lemma integer_neg x : is_integer x -> is_integer (- x).
Proof. intros [a ->]. exists (- a)%Z. now rewrite opp_IZR. Qed.

Lemma integer_ceil x : is_integer (ceil x).
Proof. apply integer_neg, integer_floor. Qed.

Lemma integer_pow x n : is_integer x -> is_integer (x ^ n).
Proof. intros [a ->]. rewrite pow_IZR. apply integer_literal. Qed.

Lemma integer_abs x : is_integer x -> is_integer (Rabs x).
Proof. intros [a ->]. exists (Z.abs a). now rewrite abs_IZR. Qed.

Lemma integer_min x y : is_integer x -> is_integer y -> is_integer (Rmin x y).
Proof. now apply Rmin_case. Qed.

Lemma integer_max x y : is_integer x -> is_integer y -> is_integer (Rmax x y).
Proof. now apply Rmax_case. Qed.

Lemma integer_equal x y : x = y -> is_integer y -> is_integer x.
Proof. now intros ->. Qed.

Lemma integer_gap x y : is_integer x -> is_integer y -> x < y + 1 -> x <= y.
Proof. intros [a ->] [b ->] H. rewrite <- plus_IZR in H. apply IZR_le, Z.lt_succ_r, lt_IZR, H. Qed.

Lemma floor_below x : floor x <= x.
Proof. apply base_Int_part. Qed.

Lemma floor_above x : x < floor x + 1.
Proof. unfold floor. destruct (base_Int_part x). lra. Qed.

Lemma floor_shift x w r : is_integer w -> x = w + r -> floor x = w + floor r.
Proof.
  intros W ->. generalize (floor_below r) (floor_above r) (floor_below (w + r)) (floor_above (w + r)). intros.
  apply Rle_antisym; apply integer_gap; auto using integer_add, integer_floor; lra.
Qed.

Lemma whole_part z : Int_part (IZR z) = z.
Proof.
  generalize (floor_below (IZR z)) (floor_above (IZR z)). unfold floor. intros.
  apply eq_IZR, Rle_antisym; apply integer_gap; try apply integer_literal; lra.
Qed.

Lemma integer_steps x y : is_integer x -> is_integer y -> x <= y -> exists n : nat, y = x + INR n.
Proof.
  intros [a ->] [b ->] L%le_IZR. exists (Z.to_nat (b - a)).
  rewrite INR_IZR_INZ, Z2Nat.id, minus_IZR by lia. ring.
Qed.

Lemma integer_count n : is_integer (INR n).
Proof. rewrite INR_IZR_INZ. apply integer_literal. Qed.

Lemma integer_induction (P : R -> Prop) x y : is_integer x -> is_integer y -> x <= y -> P x ->
  (forall m, is_integer m -> x <= m -> m + 1 <= y -> P m -> P (m + 1)) -> P y.
Proof.
  intros X Y L start. destruct (integer_steps x y X Y L) as [n ->]. clear Y L. induction n; intro next.
  - simpl. now rewrite Rplus_0_r.
  - pose proof (pos_INR n). rewrite S_INR, <- Rplus_assoc in *.
    apply next; auto using integer_add, integer_count; try lra. apply IHn. intros. apply next; auto; lra.
Qed.

Lemma power_positive x y : x > 0 -> power x y = exp (y * ln x).
Proof. intro. unfold power. now destruct Rlt_dec. Qed.

Lemma power_whole x z : power x (IZR z) = powerRZ x z.
Proof.
  unfold power, floor. rewrite whole_part. destruct Rlt_dec.
  - now rewrite powerRZ_Rpower.
  - now destruct Req_EM_T.
Qed.

Lemma power_natural x n : power x (IZR (Z.of_nat n)) = x ^ n.
Proof. now rewrite power_whole, pow_powerRZ. Qed.

Lemma same_powers (P : (R -> R) -> Prop) n : P (fun x => power x (IZR (Z.of_nat n))) <-> P (fun x => x ^ n).
Proof. now rewrite (FunctionalExtensionality.functional_extensionality _ _ (fun x => power_natural x n)). Qed.

Lemma power_negative x n : power x (IZR (- Z.of_nat n)) = 1 / x ^ n.
Proof. rewrite power_whole, powerRZ_neg', <- pow_powerRZ. unfold Rdiv. ring. Qed.

Lemma power_of_zero y : y > 0 -> power 0 y = 0.
Proof.
  intro Y. unfold power, floor. destruct Rlt_dec; [lra|]. destruct Req_EM_T as [E|]; [|reflexivity].
  rewrite E in Y. apply lt_IZR in Y. destruct (Int_part y); try easy. apply pow_i. lia.
Qed.

Lemma power_of_one y : power 1 y = 1.
Proof. rewrite power_positive, ln_1, Rmult_0_r by lra. apply exp_0. Qed.

Lemma power_above_zero x y : x > 0 -> power x y > 0.
Proof. intro. rewrite power_positive by easy. apply exp_pos. Qed.

Lemma power_nonnegative x y : x >= 0 -> power x y >= 0.
Proof.
  intros [X| ->]; [left; now apply power_above_zero|].
  unfold power. destruct Rlt_dec; [lra|]. destruct Req_EM_T; [|lra].
  destruct (Int_part y); simpl; rewrite ?pow_i, ?Rinv_0 by lia; lra.
Qed.

Lemma power_opposite x y z : x > 0 -> y = - z -> power x y = 1 / power x z.
Proof. intros X ->. rewrite !power_positive, Ropp_mult_distr_l_reverse, exp_Ropp by easy. lra. Qed.

Lemma exp_times n x y : exp x = y -> exp (IZR (Z.of_nat n) * x) = y ^ n.
Proof. intros <-. now rewrite <- power_natural, power_positive, ln_exp by apply exp_pos. Qed.

Lemma power_times x n c d : x >= 0 -> c > 0 -> d = IZR (Z.of_nat (S n)) * c -> power x d = power x c ^ S n.
Proof.
  intros [X| ->] C ->.
  - rewrite !power_positive, Rmult_assoc by easy. now apply exp_times.
  - rewrite !power_of_zero; [simpl; ring|easy|]. apply Rmult_lt_0_compat; [now apply IZR_lt|easy].
Qed.

Lemma root_undone x n c : x >= 0 -> c > 0 -> 1 = IZR (Z.of_nat (S n)) * c -> power x c ^ S n = x.
Proof. intros X C E. rewrite <- (power_times x n c 1 X C E), (power_whole x 1). simpl. ring. Qed.

Lemma power_rises c x y : c > 0 -> x >= 0 -> x < y -> power x c < power y c.
Proof.
  intros C [X| ->] L.
  - rewrite !power_positive by lra. now apply exp_increasing, Rmult_lt_compat_l, ln_increasing.
  - rewrite power_of_zero by easy. now apply power_above_zero.
Qed.

Lemma pow_rises n x y : x >= 0 -> x < y -> x ^ S n < y ^ S n.
Proof. rewrite <- !power_natural. apply power_rises. now apply IZR_lt. Qed.

Lemma even_pow x k : x ^ (2 * k) = Rabs x ^ (2 * k).
Proof. now rewrite !pow_mult, pow2_abs. Qed.

Lemma odd_pow_rises k x y : x < y -> x ^ S (2 * k) < y ^ S (2 * k).
Proof.
  assert (M : forall t, (- t) ^ S (2 * k) = - t ^ S (2 * k)).
  { intro t. rewrite <- !tech_pow_Rmult, even_pow, Rabs_Ropp, <- even_pow. ring. }
  generalize (pow_rises (2 * k) x y) (pow_rises (2 * k) (- y) (- x)) (pow_lt (- x) (S (2 * k))) (pow_le y (S (2 * k))).
  rewrite !M. lra.
Qed.

Lemma rises_weakly (f : R -> R) x y : (x < y -> f x < f y) -> x <= y -> f x <= f y.
Proof. intros H [L| ->]; [left; auto|now right]. Qed.

Lemma same_power n x y : x >= 0 -> y >= 0 -> x ^ S n = y ^ S n -> x = y.
Proof. generalize (pow_rises n x y) (pow_rises n y x). lra. Qed.

Lemma root_of_power x n c r : r >= 0 -> c > 0 -> 1 = IZR (Z.of_nat (S n)) * c -> x = r ^ S n -> power x c = r.
Proof.
  intros R C E X. assert (x >= 0) by (rewrite X; apply Rle_ge, pow_le; lra).
  apply (same_power n); [now apply power_nonnegative|easy|]. now rewrite root_undone.
Qed.

Lemma sqrt_as_power x : sqrt x = power x (1 / 2).
Proof.
  destruct (Rlt_dec 0 x).
  - rewrite power_positive, <- Rpower_sqrt by easy. unfold Rpower. f_equal. lra.
  - rewrite sqrt_neg_0 by lra. unfold power. destruct Rlt_dec; [easy|]. destruct Req_EM_T; [|easy].
    pose proof (integer_gap _ 0 (integer_floor (1 / 2)) (integer_literal 0)). lra.
Qed.

Lemma tanh_by_exp x : tanh x = 1 - 2 / (exp (x * 2) + 1).
Proof.
  unfold tanh, sinh, cosh. replace (x * 2) with (x + x) by ring. rewrite exp_plus, exp_Ropp.
  pose proof (exp_pos x). field. split; nra.
Qed.

Lemma exp_of_sum x y a b : exp x = a -> exp y = b -> exp (x + y) = a * b.
Proof. intros <- <-. apply exp_plus. Qed.

Lemma exp_of_opposite x a : exp x = a -> exp (- x) = 1 / a.
Proof. intros <-. rewrite exp_Ropp. lra. Qed.

Lemma exp_of_share x a c : exp x = a -> exp (c * x) = power a c.
Proof. intros <-. now rewrite power_positive, ln_exp by apply exp_pos. Qed.

Lemma ln_of_exp x a u : exp x = a -> u = a -> ln u = x.
Proof. intros <- ->. apply ln_exp. Qed.

Lemma reciprocal_is x y : x * y = 1 -> 1 / x = y.
Proof. intro E. rewrite <- E. field. intros ->. lra. Qed.

Lemma reciprocal_cases x : x > 0 /\ 1 / x > 0 /\ x * (1 / x) = 1 \/ x < 0 /\ 1 / x < 0 /\ x * (1 / x) = 1 \/ x = 0 /\ 1 / x = 0.
Proof.
  unfold Rdiv. rewrite Rmult_1_l. generalize (Rinv_0_lt_compat x) (Rinv_lt_0_compat x) (Rinv_r x).
  destruct (Req_dec x 0) as [->|]; [rewrite Rinv_0|]; lra.
Qed.

Ltac by_cases := unfold Rmin, Rmax, Rabs; repeat destruct Rle_dec; repeat destruct Rcase_abs.

Lemma abs_is x r : r >= 0 -> x ^ 2 = r ^ 2 -> Rabs x = r.
Proof. intros. apply (same_power 1); [apply Rle_ge, Rabs_pos|easy|now rewrite pow2_abs]. Qed.

Fixpoint log_falling (n : nat) (x : R) : R := match n with O => 0 | S k => log_falling k (x - 1) + ln (x - 1) end.

(* At a positive integer x this is ln (1 * 2 * ... * (x - 1)): see factorial_is_fact. It is not Euler's function elsewhere. *)
Definition log_gamma (x : R) : R := log_falling (Z.to_nat (- Int_part (- x) - 1)) x.

Definition factorial (n : R) : R := exp (log_gamma (n + 1)).

Definition binomial (n k : R) : R := factorial n / (factorial k * factorial (n - k)).

Lemma log_gamma_one : log_gamma 1 = 0.
Proof. unfold log_gamma. change (- (1)) with (-1). now rewrite whole_part. Qed.

Lemma log_gamma_next x : x > 0 -> log_gamma (x + 1) = log_gamma x + ln x.
Proof.
  intro X. unfold log_gamma.
  assert (A : (Int_part (- (x + 1)) = -1 + Int_part (- x))%Z).
  { apply eq_IZR. rewrite plus_IZR. apply floor_shift; [apply integer_literal|ring]. }
  assert (B : (Int_part (- x) < 0)%Z) by (apply lt_IZR; destruct (base_Int_part (- x)); lra).
  replace (Z.to_nat _) with (S (Z.to_nat (- Int_part (- x) - 1))) by lia.
  simpl. now replace (x + 1 - 1) with x by ring.
Qed.

Lemma factorial_is_fact n : factorial (INR n) = INR (fact n).
Proof.
  unfold factorial. induction n.
  - simpl. now rewrite Rplus_0_l, log_gamma_one, exp_0.
  - pose proof (pos_INR n). rewrite fact_simpl, mult_INR, S_INR, log_gamma_next, exp_plus, IHn, exp_ln by lra. ring.
Qed.

Fixpoint whole_factorial (n : nat) : Z := match n with O => 1 | S k => Z.of_nat n * whole_factorial k end.

Lemma whole_factorial_is_fact n : IZR (whole_factorial n) = INR (fact n).
Proof. induction n; [easy|]. cbn [whole_factorial]. now rewrite fact_simpl, mult_INR, mult_IZR, IHn, (INR_IZR_INZ (S n)). Qed.

(* From the leading bits m of a factorial, which has k more. *)
Lemma log_gamma_computed z m k (G : R -> Prop) :
  ((0 <? z) && (0 <=? k) && (Z.shiftr (whole_factorial (Z.to_nat (z - 1))) k =? m))%Z%bool = true ->
  (forall r, IZR m <= r <= IZR m + IZR (Z.sgn k) -> G (ln r + IZR k * ln 2)) -> G (log_gamma (IZR z)).
Proof.
  intros [[?%Z.ltb_lt ?%Z.leb_le]%andb_prop <-%Z.eqb_eq]%andb_prop K. rewrite Z.shiftr_div_pow2 in K by easy.
  replace (IZR z) with (INR (Z.to_nat (z - 1)) + 1) by (rewrite INR_IZR_INZ, Z2Nat.id, minus_IZR by lia; ring).
  rewrite <- (ln_exp (log_gamma _)). fold (factorial (INR (Z.to_nat (z - 1)))). rewrite factorial_is_fact.
  pose proof (INR_fact_lt_0 (Z.to_nat (z - 1))) as F. rewrite <- whole_factorial_is_fact in *.
  set (f := whole_factorial _) in *. clearbody f. assert (P : (0 < 2 ^ k)%Z) by now apply Z.pow_pos_nonneg.
  assert (L : ln (IZR (2 ^ k)) = IZR k * ln 2).
  { rewrite <- (Z2Nat.id k), <- pow_IZR, <- INR_IZR_INZ by easy. apply ln_pow. lra. }
  generalize (IZR_le _ _ (Z.mul_div_le f _ P)) (IZR_lt _ _ (Z.mul_succ_div_gt f _ P)). apply IZR_lt in P.
  rewrite !mult_IZR, succ_IZR. assert (E : IZR f = IZR f / IZR (2 ^ k) * IZR (2 ^ k)) by (field; lra). intros.
  rewrite E, ln_mult, L by nra. apply K. split; [nra|].
  destruct k; [|simpl Z.sgn; nra|easy]. simpl. rewrite Z.div_1_r. lra.
Qed.

Lemma integer_natural x : is_integer x -> x > -1 -> exists n, x = INR n.
Proof.
  intros X L. destruct (integer_steps 0 x (integer_literal 0) X) as [n ->]; [|exists n; ring].
  apply integer_gap; [apply integer_literal|easy|lra].
Qed.

Lemma integer_factorial x : is_integer x -> x > -1 -> is_integer (factorial x).
Proof. intros X L. destruct (integer_natural x X L) as [n ->]. rewrite factorial_is_fact. apply integer_count. Qed.

Lemma integer_binomial x y : is_integer x -> is_integer y -> x > -1 -> y > -1 -> x - y > -1 -> is_integer (binomial x y).
Proof.
  intros X Y A B D. destruct (integer_natural x X A) as [n ->], (integer_natural y Y B) as [k ->].
  assert (L : (k <= n)%nat) by (apply INR_le, integer_gap; auto; lra).
  unfold binomial. rewrite <- minus_INR, !factorial_is_fact by easy. fold (C n k). clear - L.
  assert (E : forall m, C m 0 = 1 /\ C m m = 1).
  { intro m. unfold C. rewrite Nat.sub_0_r, Nat.sub_diag. simpl. split; field; apply INR_fact_neq_0. }
  revert k L. induction n; intros [|k] L; try lia; try (rewrite (proj1 (E _)); apply integer_literal).
  destruct (Nat.eq_dec k n) as [->|]; [rewrite (proj2 (E _)); apply integer_literal|].
  rewrite <- pascal by lia. apply integer_add; apply IHn; lia.
Qed.

Lemma log_gamma_rises x y : is_integer x -> is_integer y -> x >= 1 -> x <= y -> log_gamma x <= log_gamma y.
Proof.
  intros X Y A L. apply (integer_induction (fun t => log_gamma x <= log_gamma t) x y X Y L); [lra|].
  intros m _ M _ H. rewrite log_gamma_next by lra.
  generalize (rises_weakly ln 1 m (ln_increasing 1 m Rlt_0_1)) ln_1. lra.
Qed.

Lemma power_falls c x y : c < 0 -> x > 0 -> x < y -> - power x c < - power y c.
Proof.
  intros C X L. rewrite !power_positive by lra. apply Ropp_lt_contravar, exp_increasing.
  pose proof (ln_increasing x y X L). nra.
Qed.

Lemma power_size x y : x <> 0 -> Rabs (power x y) <= exp (y * ln (Rabs x)).
Proof.
  intro X. unfold power, floor. destruct Rlt_dec; [rewrite !Rabs_right by (left; easy || apply exp_pos); lra|].
  destruct Req_EM_T as [E|]; [|rewrite Rabs_R0; left; apply exp_pos]. rewrite E at 2.
  rewrite <- power_positive, power_whole by now apply Rabs_pos_lt.
  right. destruct (Int_part y); simpl; now rewrite ?Rabs_inv, ?RPow_abs, ?Rabs_R1.
Qed.

Lemma power_vanishes x y : x = 0 -> y <> 0 -> power x y = 0.
Proof.
  intros -> Y. unfold power, floor. destruct Rlt_dec; [lra|]. destruct Req_EM_T; [|lra].
  destruct (Int_part y); simpl; rewrite ?pow_i, ?Rinv_0 by lia; lra.
Qed.

Lemma power_at_zero x y : x = 0 -> power x y <= 1.
Proof. intro. destruct (Req_dec y 0) as [->|]; [rewrite (power_whole x 0); simpl|rewrite power_vanishes]; lra. Qed.

Lemma power_even x y k : is_integer k -> y = 2 * k -> power x y = power (Rabs x) y.
Proof.
  intros [z ->] ->. rewrite <- mult_IZR, !power_whole.
  destruct z; simpl; now rewrite ?Pos2Nat.inj_xO, ?(even_pow x).
Qed.
