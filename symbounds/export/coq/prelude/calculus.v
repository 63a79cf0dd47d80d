Lemma slope_is f x a b : derivable_pt_lim f x a -> a = b -> derivable_pt_lim f x b.
Proof. now intros H <-. Qed.

Lemma slope_of_same f g x a : (forall t, g t = f t) -> derivable_pt_lim f x a -> derivable_pt_lim g x a.
Proof. intro E. apply derivable_pt_lim_ext. intro. now rewrite E. Qed.

Lemma slope_pow n x : derivable_pt_lim (fun t => t ^ n) x (IZR (Z.of_nat n) * x ^ pred n).
Proof. rewrite <- INR_IZR_INZ. apply derivable_pt_lim_pow. Qed.

Lemma slope_ln x : x > 0 -> derivable_pt_lim ln x (1 / x).
Proof. intro X. apply slope_is with (/ x); [now apply derivable_pt_lim_ln|lra]. Qed.

Lemma slope_reciprocal x : x <> 0 -> derivable_pt_lim (fun t => 1 / t) x (- (1 / x) ^ 2).
Proof.
  intro X. eapply slope_is.
  - apply (derivable_pt_lim_div _ _ x _ _ (derivable_pt_lim_const 1 x) (derivable_pt_lim_id x) X).
  - unfold fct_cte, id, Rsqr. now field.
Qed.

Lemma slope_power c x : x > 0 -> derivable_pt_lim (fun t => power t c) x (c * power x (c - 1)).
Proof.
  intro X. rewrite power_positive by easy.
  apply (derivable_pt_lim_locally_ext (fun t => Rpower t c) _ x 0 (x + 1)); [lra| |now apply derivable_pt_lim_power].
  intros t T. now rewrite power_positive.
Qed.

Lemma slope_atan x : derivable_pt_lim atan x (1 / (1 + x ^ 2)).
Proof. eapply slope_is; [apply derivable_pt_lim_atan|lra]. Qed.

Lemma slope_asin x : x > -1 -> x < 1 -> derivable_pt_lim asin x (1 / sqrt (1 - x ^ 2)).
Proof. intros A B. rewrite <- Rsqr_pow2. apply (derive_pt_eq_1 _ _ _ (derivable_pt_asin x (conj A B))), derive_pt_asin. Qed.

Lemma smooth_is_continuous f x a : derivable_pt_lim f x a -> continuity_pt f x.
Proof. intro H. apply derivable_continuous_pt. now exists a. Qed.

Lemma tends_through (h f : R -> R) P l a : continuity_pt h l -> limit1_in f P l a -> limit1_in (fun t => h (f t)) P (h l) a.
Proof.
  intros C F e E. destruct (C e E) as (d & D & near). destruct (F d D) as (r & R & close).
  exists r. split; [easy|]. intros t T. destruct (Req_dec l (f t)) as [<-|N].
  - simpl. now rewrite R_dist_eq.
  - apply near. split; [now split|now apply close].
Qed.

Lemma tends_same (f g : R -> R) (P : R -> Prop) l a : (forall t, P t -> f t = g t) -> limit1_in g P l a -> limit1_in f P l a.
Proof. intros E G e H. destruct (G e H) as (d & D & K). exists d. split; [easy|]. intros t T. rewrite E by apply T. auto. Qed.

Lemma tends_to f P l m a : limit1_in f P l a -> l = m -> limit1_in f P m a.
Proof. now intros H <-. Qed.

Lemma tends_constant P (c a : R) : limit1_in (fun _ => c) P c a.
Proof. exact (limit_free (fun _ => c) P 0 a). Qed.

Lemma root_is_continuous c n x : is_integer n -> n >= 0 -> c > n -> c < n + 1 -> x >= 0 ->
  continuity_pt (fun t => power t c) x.
Proof.
  intros N ? ? D [X| ->]; [eapply smooth_is_continuous, slope_power, X|]. assert (C : c > 0) by lra.
  intros e E. exists (power e (/ c)). split; [now apply power_above_zero|]. intros t [_ T]. simpl in *.
  unfold R_dist in *. rewrite power_of_zero, Rminus_0_r in * by easy. destruct (Rlt_dec 0 t).
  - rewrite Rabs_right in * by (try apply power_nonnegative; lra).
    replace e with (power (power e (/ c)) c); [apply power_rises; lra|].
    rewrite (power_positive e), power_positive, ln_exp, <- Rmult_assoc, Rinv_r, Rmult_1_l, exp_ln; try apply exp_pos; lra.
  - unfold power. destruct Rlt_dec; [easy|]. destruct Req_EM_T; [|now rewrite Rabs_R0].
    pose proof (integer_gap _ n (integer_floor c) N). lra.
Qed.

Lemma slope_whole_power c x : is_integer c -> (x = 0 -> c >= 0) -> derivable_pt_lim (fun t => power t c) x (c * power x (c - 1)).
Proof.
  intros C Z. destruct (Rle_dec 0 c).
  - destruct (integer_natural c C) as [n ->]; [lra|]. rewrite INR_IZR_INZ.
    apply (slope_of_same (fun t => t ^ n)); [intro; apply power_natural|]. eapply slope_is; [apply slope_pow|].
    destruct n; [simpl; ring|]. rewrite <- power_natural, <- minus_IZR. do 3 f_equal. lia.
  - destruct (integer_natural (- c) (integer_neg c C)) as [k E]; [lra|]. assert (X : x <> 0) by lra.
    replace c with (IZR (- Z.of_nat k)) in * by (rewrite opp_IZR, <- INR_IZR_INZ; lra).
    apply (slope_of_same (fun t => 1 / t ^ k)); [intro; apply power_negative|]. pose proof (pow_nonzero x k X) as K.
    eapply slope_is; [apply (derivable_pt_lim_comp _ _ x _ _ (slope_pow k x) (slope_reciprocal _ K))|].
    rewrite <- minus_IZR. replace (- Z.of_nat k - 1)%Z with (- Z.of_nat (S k))%Z by lia. rewrite power_negative, opp_IZR.
    destruct k; simpl pred; [simpl; ring|]. simpl pow. field. auto using pow_nonzero.
Qed.

Lemma power_is_continuous c x : x >= 0 -> (x = 0 -> c >= 0) -> continuity_pt (fun t => power t c) x.
Proof.
  intros [X|X] C; [eapply smooth_is_continuous, slope_power, X|]. pose proof (floor_above c). destruct (floor_below c) as [|E].
  - apply (root_is_continuous c (floor c)); try lra; [apply integer_floor|].
    apply Rle_ge, integer_gap; [apply integer_literal|apply integer_floor|lra].
  - eapply smooth_is_continuous, slope_whole_power, C. rewrite <- E. apply integer_floor.
Qed.

Lemma tends_along f P a way : limit1_in f (fun _ => True) (f a) a -> limit1_in (fun u => f (a + way * u)) P (f a) 0.
Proof.
  intro F. replace (f a) with (f (a + way * 0)) by (f_equal; ring). apply (tends_through f).
  - replace (a + way * 0) with a by ring. apply limit1_imp with (2 := F). easy.
  - apply limit_plus; [|apply limit_mul; [|apply lim_x]]; apply tends_constant.
Qed.

Definition after (low : option R) (s : R) : Prop := match low with Some a => a < s | None => True end.

Definition before (high : option R) (s : R) : Prop := match high with Some b => s < b | None => True end.

Definition apart (low high : option R) : Prop := match low, high with Some a, Some b => a < b | _, _ => True end.

(* A point that nears an end of a segment, or infinity, as u falls to 0. *)
Definition nearing (edge : option R) (way u : R) : R := match edge with Some a => a + way * u | None => - way / u end.

Definition on_the_way low high edge way u := u > 0 /\ after low (nearing edge way u) /\ before high (nearing edge way u).

Lemma small_enough a b : a > 0 -> exists u, 0 < u < a /\ b < 1 / u.
Proof.
  intro A. pose proof (Rinv_0_lt_compat a A). generalize (Rabs_pos b) (Rle_abs b). intros.
  exists (/ (/ a + Rabs b + 1)). unfold Rdiv. rewrite Rinv_inv. repeat split; [apply Rinv_0_lt_compat; lra| |lra].
  rewrite <- (Rinv_inv a) at 2. apply Rinv_lt_contravar; [apply Rmult_lt_0_compat|]; lra.
Qed.

Lemma between_ends low high f lo hi : apart low high ->
  limit1_in (fun u => f (nearing low 1 u)) (on_the_way low high low 1) lo 0 ->
  limit1_in (fun u => f (nearing high (-1) u)) (on_the_way low high high (-1)) hi 0 ->
  (forall s t, after low s -> s < t -> before high t -> f s <= f t) ->
  exists s t, after low s /\ s < t /\ before high t /\ lo <= f s /\ f t <= hi.
Proof.
  intros A L H M.
  assert (exists s t, after low s /\ s < t /\ before high t) as (s & t & S & ST & T).
  { destruct low as [a|], high as [b|]; simpl in *;
    [exists ((2 * a + b) / 3), ((a + 2 * b) / 3)|exists (a + 1), (a + 2)|exists (b - 2), (b - 1)|exists 0, 1]; lra. }
  exists s, t. repeat split; auto; apply Rnot_lt_le; intro N.
  - destruct (L (lo - f s)) as (d & D & K); [lra|].
    assert (exists u, 0 < u < d /\ after low (nearing low 1 u) /\ nearing low 1 u < s) as (u & U & V & W).
    { destruct low as [a|]; simpl in *.
      - exists (Rmin d (s - a) / 2). by_cases; lra.
      - destruct (small_enough d (- s) D) as (u & ?). exists u. lra. }
    assert (B : forall r, r < t -> before high r) by (destruct high; simpl in *; intros; lra).
    specialize (M _ s V W (B s ST)). assert (Q : R_dist (f (nearing low 1 u)) lo < lo - f s).
    { apply K. repeat split; try apply B; auto; simpl; unfold R_dist; by_cases; lra. }
    revert Q. unfold R_dist. by_cases; lra.
  - destruct (H (f t - hi)) as (d & D & K); [lra|].
    assert (exists u, 0 < u < d /\ before high (nearing high (-1) u) /\ t < nearing high (-1) u) as (u & U & V & W).
    { destruct high as [b|]; simpl in *.
      - exists (Rmin d (b - t) / 2). by_cases; lra.
      - destruct (small_enough d t D) as (u & ?). exists u. lra. }
    assert (B : forall r, s < r -> after low r) by (destruct low; simpl in *; intros; lra).
    specialize (M t _ (B t ST) W V). assert (Q : R_dist (f (nearing high (-1) u)) hi < f t - hi).
    { apply K. repeat split; try apply B; auto; simpl; unfold R_dist; by_cases; lra. }
    revert Q. unfold R_dist. by_cases; lra.
Qed.

Lemma mean_value low high f d (P : R -> Prop) :
  (forall s, after low s -> before high s -> derivable_pt_lim f s (d s) /\ P (d s)) ->
  forall s t, after low s -> s < t -> before high t -> exists k, P k /\ f t - f s = k * (t - s).
Proof.
  intros H s t S L T.
  assert (K : forall r, s <= r <= t -> derivable_pt_lim f r (d r) /\ P (d r)).
  { intros. apply H; [destruct low|destruct high]; simpl in *; lra. }
  destruct (MVT_cor2 f d s t L) as (r & E & R); [apply K|]. exists (d r). split; [apply K; lra|easy].
Qed.

Lemma monotone_weak low high f d lo hi : apart low high ->
  limit1_in (fun u => f (nearing low 1 u)) (on_the_way low high low 1) lo 0 ->
  limit1_in (fun u => f (nearing high (-1) u)) (on_the_way low high high (-1)) hi 0 ->
  (forall s, after low s -> before high s -> derivable_pt_lim f s (d s) /\ d s >= 0) -> hi >= lo.
Proof.
  intros A L H D. assert (M : forall s t, after low s -> s < t -> before high t -> f s <= f t).
  { intros s t S ST T. destruct (mean_value _ _ _ _ (fun k => k >= 0) D s t S ST T) as (k & ? & ?). nra. }
  destruct (between_ends _ _ _ _ _ A L H M) as (s & t & S & ST & T & ?). specialize (M s t S ST T). lra.
Qed.

Lemma monotone_strict low high f d lo hi : apart low high ->
  limit1_in (fun u => f (nearing low 1 u)) (on_the_way low high low 1) lo 0 ->
  limit1_in (fun u => f (nearing high (-1) u)) (on_the_way low high high (-1)) hi 0 ->
  (forall s, after low s -> before high s -> derivable_pt_lim f s (d s) /\ d s > 0) -> hi > lo.
Proof.
  intros A L H D. assert (M : forall s t, after low s -> s < t -> before high t -> f s < f t).
  { intros s t S ST T. destruct (mean_value _ _ _ _ (fun k => k > 0) D s t S ST T) as (k & ? & ?). nra. }
  destruct (between_ends _ _ _ _ _ A L H) as (s & t & S & ST & T & ?); [left; auto|]. specialize (M s t S ST T). lra.
Qed.

Lemma unless_ends_meet (f : R -> R) a b : a <= b -> (a < b -> f b >= f a) -> f b >= f a.
Proof. intros [L| ->] H; [auto|now right]. Qed.

Lemma slope_between f d low high c x least most (G : Prop) : c >= low -> c <= high -> x >= low -> x <= high ->
  (forall s, s >= low -> s <= high -> derivable_pt_lim f s (d s) /\ d s >= least /\ d s <= most) ->
  (forall k, k >= least -> k <= most -> f x = f c + k * (x - c) -> G) -> G.
Proof.
  intros ? ? ? ? D K. destruct (Rtotal_order c x) as [L|[->|L]].
  - destruct (MVT_cor2 f d c x L) as (s & ? & ?); [intros; apply D; lra|]. destruct (D s); try apply (K (d s)); lra.
  - destruct (D x); try apply (K (d x)); lra.
  - destruct (MVT_cor2 f d x c L) as (s & ? & ?); [intros; apply D; lra|]. destruct (D s); try apply (K (d s)); lra.
Qed.

Lemma continuous_same (f g : R -> R) P a : (forall t, f t = g t) -> limit1_in g P (g a) a -> limit1_in f P (f a) a.
Proof. intro E. rewrite E. now apply tends_same. Qed.

Lemma acos_by_asin x : acos x = 1 / 2 * PI - asin x.
Proof. unfold acos, asin. repeat destruct Rle_dec; lra. Qed.
