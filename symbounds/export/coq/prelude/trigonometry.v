Lemma sin_quarter x y : x = y + PI / 2 -> sin x = cos y.
Proof. intros ->. rewrite sin_plus, sin_PI2, cos_PI2. ring. Qed.

Lemma cos_quarter x y : x = y + PI / 2 -> cos x = - sin y.
Proof. intros ->. rewrite cos_plus, sin_PI2, cos_PI2. ring. Qed.

Lemma sin_quarter_back x y : y = x + PI / 2 -> sin x = - cos y.
Proof. intro E. rewrite (cos_quarter _ _ E). ring. Qed.

Lemma cos_quarter_back x y : y = x + PI / 2 -> cos x = sin y.
Proof. intro E. now rewrite (sin_quarter _ _ E). Qed.

Lemma cos_squared x : cos x ^ 2 = 1 - sin x ^ 2.
Proof. rewrite <- !Rsqr_pow2. apply cos2. Qed.

Lemma sin_rises x y : x >= - (PI / 2) -> y <= PI / 2 -> x < y -> sin x < sin y.
Proof. intros. apply sin_increasing_1; lra. Qed.

Lemma cos_of_asin x : x >= -1 -> x <= 1 -> cos (asin x) = sqrt (1 - x ^ 2).
Proof. intros. rewrite <- Rsqr_pow2. apply cos_asin. lra. Qed.

Lemma sin_of_asin x : x >= -1 -> x <= 1 -> sin (asin x) = x.
Proof. intros. apply sin_asin. lra. Qed.

Lemma sin_of_atan x : sin (atan x) = x / sqrt (1 + x ^ 2).
Proof. rewrite <- Rsqr_pow2. apply sin_atan. Qed.

Lemma cos_of_atan x : cos (atan x) = 1 / sqrt (1 + x ^ 2).
Proof. rewrite <- Rsqr_pow2. apply cos_atan. Qed.

Lemma sin_falls x y : x >= PI / 2 -> y <= 3 * (PI / 2) -> x < y -> - sin x < - sin y.
Proof. intros. apply Ropp_lt_contravar, sin_decreasing_1; lra. Qed.

Lemma asin_rises x y : x >= -1 -> y <= 1 -> x < y -> asin x < asin y.
Proof. intros. generalize (asin_bound x) (asin_bound y). intros. apply sin_increasing_0; rewrite ?sin_asin; lra. Qed.

Lemma acos_falls x y : x >= -1 -> y <= 1 -> x < y -> - acos x < - acos y.
Proof. generalize (asin_rises x y). rewrite !acos_by_asin. lra. Qed.

(* Coq's asin is constant beyond its domain, so it is continuous everywhere. *)
Lemma asin_is_continuous x : continuity_pt asin x.
Proof.
  assert (S : forall t, sin (asin t) = Rmax (-1) (Rmin 1 t)).
  { intro t. destruct (Rle_dec t (-1)), (Rle_dec 1 t); [lra| | |rewrite sin_asin; by_cases; lra];
    unfold asin; repeat destruct Rle_dec; try lra; rewrite ?sin_neg, sin_PI2; by_cases; lra. }
  intros e E. pose proof (asin_bound x). pose proof PI_RGT_0.
  assert (exists a, a > 0 /\ forall y, y <= PI / 2 -> y >= asin x + e / 2 -> sin y >= sin (asin x) + a) as (a & ? & A).
  { destruct (Rle_dec (asin x + e / 2) (PI / 2)); [|exists 1; split; intros; lra].
    exists (sin (asin x + e / 2) - sin (asin x)). split; [generalize (sin_rises (asin x) (asin x + e / 2)); lra|].
    intros y ? ?. generalize (sin_incr_1 (asin x + e / 2) y). lra. }
  assert (exists b, b > 0 /\ forall y, y >= - (PI / 2) -> y <= asin x - e / 2 -> sin y <= sin (asin x) - b) as (b & ? & B).
  { destruct (Rle_dec (- (PI / 2)) (asin x - e / 2)); [|exists 1; split; intros; lra].
    exists (sin (asin x) - sin (asin x - e / 2)). split; [generalize (sin_rises (asin x - e / 2) (asin x)); lra|].
    intros y ? ?. generalize (sin_incr_1 y (asin x - e / 2)). lra. }
  exists (Rmin a b). split; [now apply Rmin_pos|]. intros t [_ T]. simpl in *.
  assert (sin (asin x) - b < sin (asin t) < sin (asin x) + a) by (rewrite !S; revert T; unfold R_dist; by_cases; lra).
  generalize (A (asin t)) (B (asin t)) (asin_bound t). intros. apply Rabs_def1; lra.
Qed.

Lemma asin_is x c : c > -1/2 -> c < 1/2 -> sin (c * PI) = x -> asin x = c * PI.
Proof. intros ? ? <-. pose proof PI_RGT_0. apply asin_sin. nra. Qed.

Lemma atan_is x c : c > -1/2 -> c < 1/2 -> sin (c * PI) = x * cos (c * PI) -> atan x = c * PI.
Proof.
  intros ? ? E. pose proof PI_RGT_0. assert (0 < cos (c * PI)) by (apply cos_gt_0; nra).
  rewrite <- (atan_tan (c * PI)) by nra. f_equal. unfold tan. rewrite E. field. lra.
Qed.

Lemma sin_half_turns y z : sin (y + IZR z * PI) = powerRZ (-1) z * sin y.
Proof.
  induction z using Z.peano_ind; unfold Z.succ, Z.pred; rewrite ?powerRZ_add, ?plus_IZR by lra; simpl.
  - now rewrite Rmult_0_l, Rplus_0_r, Rmult_1_l.
  - replace (y + _) with (y + IZR z * PI + PI) by ring. rewrite neg_sin, IHz. ring.
  - replace (y + _) with (y + (IZR z + -1) * PI + PI) in IHz by ring. rewrite neg_sin in IHz. lra.
Qed.

Lemma sin_turned x y k m : is_integer k -> is_integer m -> x = y + (k + 2 * m) * PI -> sin x = power (-1) k * sin y.
Proof.
  intros [a ->] [b ->] ->. rewrite <- mult_IZR, <- plus_IZR, sin_half_turns, power_whole, powerRZ_add by lra.
  rewrite <- Z.add_diag, powerRZ_add, <- powerRZ_mult by lra. replace (-1 * -1) with 1 by ring. rewrite powerRZ_R1. ring.
Qed.

Lemma cos_turned x y k m : is_integer k -> is_integer m -> x = y + (k + 2 * m) * PI -> cos x = power (-1) k * cos y.
Proof. intros K M E. rewrite !cos_sin. apply (sin_turned _ _ k m K M). lra. Qed.
