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

Lemma sin_sign x : x >= 0 -> x <= PI -> sin x >= 0 /\ (x > 0 -> x < PI -> sin x > 0).
Proof. generalize (sin_ge_0 x) (sin_gt_0 x). lra. Qed.

Lemma sin_rises x y : x >= - (PI / 2) -> y <= PI / 2 -> x < y -> sin x < sin y.
Proof. intros. apply sin_increasing_1; lra. Qed.

Lemma cos_falls x y : x >= 0 -> y <= PI -> x < y -> - cos x < - cos y.
Proof. intros. apply Ropp_lt_contravar, cos_decreasing_1; lra. Qed.

Lemma cos_even x : cos x = cos (Rabs x).
Proof. by_cases; now rewrite ?cos_neg. Qed.

Lemma cos_of_asin x : x >= -1 -> x <= 1 -> cos (asin x) = sqrt (1 - x ^ 2).
Proof. intros. rewrite <- Rsqr_pow2. apply cos_asin. lra. Qed.

Lemma sin_of_asin x : x >= -1 -> x <= 1 -> sin (asin x) = x.
Proof. intros. apply sin_asin. lra. Qed.

Lemma sin_of_atan x : sin (atan x) = x / sqrt (1 + x ^ 2).
Proof. rewrite <- Rsqr_pow2. apply sin_atan. Qed.

Lemma cos_of_atan x : cos (atan x) = 1 / sqrt (1 + x ^ 2).
Proof. rewrite <- Rsqr_pow2. apply cos_atan. Qed.
