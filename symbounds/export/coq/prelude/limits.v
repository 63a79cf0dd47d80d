(* As u falls to 0 within P, f u is (l + o(1)) * exp (g u). *)
Definition leads (P : R -> Prop) (f : R -> R) (l : R) (g : R -> R) : Prop := limit1_in (fun u => f u * exp (- g u)) P l 0.

Lemma leads_same (P : R -> Prop) f h l g : (forall u, P u -> f u = h u) -> leads P h l g -> leads P f l g.
Proof. intro E. apply tends_same. intros. now rewrite E. Qed.

Lemma leads_rescaled (P : R -> Prop) f l g m h : l = m -> (forall u, P u -> g u = h u) -> leads P f l g -> leads P f m h.
Proof. intros <- E. apply tends_same. intros. now rewrite E. Qed.

Lemma leads_finite P f l : leads P f l (fun _ => 0) -> limit1_in f P l 0.
Proof. apply tends_same. intros. rewrite Ropp_0, exp_0. ring. Qed.

Lemma finite_leads P f l : limit1_in f P l 0 -> leads P f l (fun _ => 0).
Proof. apply tends_same. intros. rewrite Ropp_0, exp_0. ring. Qed.

Lemma leads_constant P c : leads P (fun _ => c) c (fun _ => 0).
Proof. apply finite_leads, tends_constant. Qed.

Lemma leads_variable (P : R -> Prop) : (forall u, P u -> u > 0) -> leads P (fun u => u) 1 (fun u => ln u).
Proof.
  intro H. apply tends_same with (fun _ => 1); [|apply tends_constant].
  intros u U%H. rewrite exp_Ropp, exp_ln by easy. field. lra.
Qed.

Lemma leads_logarithm (P : R -> Prop) : (forall u, P u -> u > 0) -> leads P (fun u => ln u) (-1) (fun u => ln (- ln u)).
Proof.
  intros H e E. exists 1. split; [lra|]. intros u [U%H D]. simpl in *. unfold R_dist in D.
  assert (ln u < 0) by (rewrite <- ln_1; apply ln_increasing; revert D; by_cases; lra).
  rewrite exp_Ropp, exp_ln by lra. replace (ln u * / - ln u) with (-1) by (field; lra). now rewrite R_dist_eq.
Qed.

Lemma leads_add P f h l m g : leads P f l g -> leads P h m g -> leads P (fun u => f u + h u) (l + m) g.
Proof. intros F H. eapply tends_same; [|exact (limit_plus _ _ _ _ _ _ F H)]. intros. simpl. ring. Qed.

Lemma leads_neg P f l g : leads P f l g -> leads P (fun u => - f u) (- l) g.
Proof. intro F. eapply tends_same; [|exact (limit_Ropp _ _ _ _ F)]. intros. simpl. ring. Qed.

Lemma leads_mul P f h l m g k : leads P f l g -> leads P h m k -> leads P (fun u => f u * h u) (l * m) (fun u => g u + k u).
Proof.
  intros F H. eapply tends_same; [|exact (limit_mul _ _ _ _ _ _ F H)].
  intros. simpl. rewrite Ropp_plus_distr, exp_plus. ring.
Qed.

Lemma leads_reciprocal P f l g : l <> 0 -> leads P f l g -> leads P (fun u => 1 / f u) (1 / l) (fun u => - g u).
Proof.
  intros L F. unfold Rdiv. rewrite Rmult_1_l. eapply tends_same; [|exact (limit_inv _ _ _ _ F L)].
  intros. simpl. rewrite Rinv_mult, (exp_Ropp (- _)). ring.
Qed.

Lemma leads_pow n P f l g : leads P f l g -> leads P (fun u => f u ^ n) (l ^ n) (fun u => IZR (Z.of_nat n) * g u).
Proof.
  intro F. eapply tends_same; [|exact (tends_through _ _ _ _ _ (smooth_is_continuous _ _ _ (slope_pow n l)) F)].
  intros. cbv beta. rewrite Rpow_mult_distr, <- (exp_times n _ _ (eq_refl (exp (- g t)))). do 2 f_equal. ring.
Qed.

Lemma leads_root c (P : R -> Prop) f l g : c > 0 -> (forall u, P u -> f u >= 0) -> continuity_pt (fun t => power t c) l ->
  leads P f l g -> leads P (fun u => power (f u) c) (power l c) (fun u => c * g u).
Proof.
  intros C H K F. eapply tends_same; [|exact (tends_through _ _ _ _ _ K F)]. intros u [U|U]%H; cbv beta.
  - pose proof (exp_pos (- g u)). rewrite !power_positive, ln_mult, ln_exp, <- exp_plus by nra. f_equal. ring.
  - rewrite U, Rmult_0_l, power_of_zero by easy. ring.
Qed.

Lemma leads_exp P f l g : limit1_in f P l 0 -> leads P (fun u => exp (f u + g u)) (exp l) g.
Proof.
  intro F. eapply tends_same; [|exact (tends_through _ _ _ _ _ (smooth_is_continuous _ _ _ (derivable_pt_lim_exp l)) F)].
  intros. cbv beta. rewrite <- exp_plus. f_equal. ring.
Qed.

Lemma leads_first_order h a P f l g : derivable_pt_lim h a 1 -> h a = 0 -> limit1_in f P a 0 ->
  leads P (fun u => f u - a) l g -> leads P (fun u => h (f u)) l g.
Proof.
  intros D Z F L. set (q x := if Req_EM_T x a then 1 else h x / (x - a)).
  assert (Q : q a = 1) by (unfold q; now destruct Req_EM_T).
  assert (C : continuity_pt q a).
  { intros e E. destruct (D e E) as [d K]. exists d. split; [apply d|]. intros x [[_ X] N]. simpl in *.
    rewrite Q. unfold q, R_dist in *. destruct (Req_EM_T x a); [congruence|].
    replace (h x) with (h (a + (x - a)) - h a) by (rewrite Z, Rplus_minus; ring). apply K; [lra|easy]. }
  replace l with (q a * l) by (rewrite Q; ring).
  eapply tends_same; [|exact (limit_mul _ _ _ _ _ _ (tends_through _ _ _ _ _ C F) L)].
  intros u _. unfold q. destruct (Req_EM_T (f u) a) as [->|]; [rewrite Z; ring|field; lra].
Qed.

Definition grows (m : R -> R) : Prop := forall M, exists d, d > 0 /\ forall u, 0 < u < d -> m u > M.

Definition dominated (n m : R -> R) : Prop :=
  forall e, e > 0 -> exists d, d > 0 /\ forall u, 0 < u < d -> Rabs (n u) <= e * m u.

Lemma log_grows : grows (fun u => - ln u).
Proof.
  intro M. exists (exp (- M)). split; [apply exp_pos|]. intros u [A B].
  generalize (ln_increasing _ _ A B). rewrite ln_exp. lra.
Qed.

Lemma log_log_grows : grows (fun u => ln (- ln u)).
Proof.
  intro M. destruct (log_grows (exp M)) as (d & D & K). exists d. split; [easy|]. intros u U.
  rewrite <- (ln_exp M). apply ln_increasing; [apply exp_pos|now apply K].
Qed.

Lemma power_grows c : c < 0 -> grows (fun u => power u c).
Proof.
  intros C M. destruct (log_grows (M / - c)) as (d & D & K). exists d. split; [easy|]. intros u U.
  rewrite power_positive by easy. specialize (K u U). pose proof (exp_ineq1_le (c * ln u)).
  assert (M / - c * - c = M) by (field; lra). nra.
Qed.

Lemma log_is_dominated m : grows m -> dominated (fun u => ln (m u)) m.
Proof.
  intros G e E. destruct (G (exp (4 / e))) as (d & D & K). exists d. split; [easy|]. intros u U. specialize (K u U).
  pose proof (exp_pos (4 / e)) as A. generalize (ln_increasing _ _ A K). rewrite ln_exp.
  rewrite <- (exp_ln (m u)) at 3 by lra. generalize (ln (m u)). intros y Y.
  assert (4 / e * e = 4) by (field; lra). assert (4 < y * e) by nra. assert (y > 0) by nra.
  rewrite Rabs_right by lra. rewrite (double_var y) at 2. rewrite exp_plus. pose proof (exp_ineq1_le (y / 2)).
  assert (y * y / 4 <= exp (y / 2) * exp (y / 2)) by nra. nra.
Qed.

Lemma dominated_scaled c n m : dominated n m -> dominated (fun u => c * n u) m.
Proof.
  intros H e E. pose proof (Rabs_pos c). assert (Q : e / (Rabs c + 1) > 0) by (apply Rdiv_lt_0_compat; lra).
  destruct (H _ Q) as (d & D & K). exists d. split; [easy|]. intros u U. specialize (K u U). rewrite Rabs_mult.
  replace (e * m u) with ((Rabs c + 1) * (e / (Rabs c + 1) * m u)) by (field; lra).
  apply Rmult_le_compat; auto using Rabs_pos; lra.
Qed.

Lemma dominated_add n k m : dominated n m -> dominated k m -> dominated (fun u => n u + k u) m.
Proof.
  intros N K e E. destruct (N (e / 2)) as (a & A & F); [lra|]. destruct (K (e / 2)) as (b & B & G); [lra|].
  exists (Rmin a b). generalize (Rmin_l a b) (Rmin_r a b). split; [now apply Rmin_pos|]. intros u U.
  generalize (F u) (G u) (Rabs_triang (n u) (k u)). lra.
Qed.

Lemma dominated_trans n k m : dominated n k -> dominated k m -> dominated n m.
Proof.
  intros N K e E. destruct (N 1) as (a & A & F); [lra|]. destruct (K e E) as (b & B & G).
  exists (Rmin a b). generalize (Rmin_l a b) (Rmin_r a b). split; [now apply Rmin_pos|]. intros u U.
  generalize (F u) (G u) (Rle_abs (k u)). lra.
Qed.

Lemma zero_is_dominated m : grows m -> dominated (fun _ => 0) m.
Proof. intros G e E. destruct (G 0) as (d & D & K). exists d. split; [easy|]. intros u U%K. rewrite Rabs_R0. nra. Qed.

Lemma log_below_power c : c < 0 -> dominated (fun u => - ln u) (fun u => power u c).
Proof.
  intros C e E. destruct (dominated_scaled (- / c) _ _ (log_is_dominated _ (power_grows c C)) e E) as (d & D & K).
  exists d. split; [easy|]. intros u U. replace (- ln u) with (- / c * ln (power u c)); [now apply K|].
  rewrite power_positive, ln_exp by easy. field. lra.
Qed.

Lemma power_below_power b c : c < b -> dominated (fun u => power u b) (fun u => power u c).
Proof.
  intros C e E. destruct (power_grows (c - b) ltac:(lra) (/ e)) as (d & D & K). exists d. split; [easy|].
  intros u U. specialize (K u U). rewrite !power_positive in * by easy.
  replace (c * ln u) with ((c - b) * ln u + b * ln u) by ring. pose proof (exp_pos (b * ln u)).
  rewrite exp_plus, Rabs_right by lra. assert (e * / e = 1) by (field; lra).
  assert (1 < e * exp ((c - b) * ln u)) by nra. nra.
Qed.

Lemma leads_below (P : R -> Prop) f l g h c m r : (forall u, P u -> u > 0) -> c < 0 -> grows m -> dominated r m ->
  (forall u, P u -> g u - h u = c * m u + r u) -> leads P f l g -> leads P f 0 h.
Proof.
  intros H C G N E F. assert (V : limit1_in (fun u => exp (c * m u + r u)) P 0 0).
  { intros e Q. destruct (N (- c / 2)) as (a & A & K); [lra|]. destruct (G (2 * ln e / c)) as (b & B & M).
    exists (Rmin a b). generalize (Rmin_l a b) (Rmin_r a b). split; [now apply Rmin_pos|]. intros u [U%H D].
    simpl in *. unfold R_dist in *. rewrite Rminus_0_r, Rabs_right in * by (left; easy || apply exp_pos).
    rewrite <- (exp_ln e Q). apply exp_increasing. assert (2 * ln e / c * c = 2 * ln e) by (field; lra).
    specialize (K u ltac:(lra)). specialize (M u ltac:(lra)). pose proof (Rle_abs (r u)). nra. }
  unfold leads. rewrite <- (Rmult_0_r l) at 1. eapply tends_same; [|exact (limit_mul _ _ _ _ _ _ F V)].
  intros u U. cbv beta. rewrite <- E, Rmult_assoc, <- exp_plus by easy. do 2 f_equal. ring.
Qed.

Lemma leads_abs P f l g : leads P f l g -> leads P (fun u => Rabs (f u)) (Rabs l) g.
Proof.
  intro F. eapply tends_same; [|exact (tends_through _ _ _ _ _ (Rcontinuity_abs l) F)].
  intros. cbv beta. rewrite Rabs_mult, (Rabs_right (exp _)); [easy|left; apply exp_pos].
Qed.

Lemma bounded_is_slow (P : R -> Prop) f : (forall u, P u -> u > 0) -> (forall u, -1 <= f u <= 1) ->
  leads P f 0 (fun u => ln (- ln u)).
Proof.
  intros H B e E. destruct (log_log_grows (- ln e)) as (d & D & K). exists d. split; [easy|]. intros u [U%H N].
  simpl in *. unfold R_dist in *. rewrite Rminus_0_r in *. rewrite Rabs_right in N by lra.
  assert (exp (- ln (- ln u)) < e) by (rewrite <- (exp_ln e E); apply exp_increasing; generalize (K u); lra).
  generalize (B u) (exp_pos (- ln (- ln u))). intros. apply Rabs_def1; nra.
Qed.

Lemma sin_is_slow (P : R -> Prop) f : (forall u, P u -> u > 0) -> leads P (fun u => sin (f u)) 0 (fun u => ln (- ln u)).
Proof. auto using bounded_is_slow, SIN_bound. Qed.

Lemma cos_is_slow (P : R -> Prop) f : (forall u, P u -> u > 0) -> leads P (fun u => cos (f u)) 0 (fun u => ln (- ln u)).
Proof. auto using bounded_is_slow, COS_bound. Qed.

Definition at_last (P Q : R -> Prop) : Prop := exists d, d > 0 /\ forall u, P u -> R_dist u 0 < d -> Q u.

Lemma leads_positive P f l g : l > 0 -> leads P f l g -> at_last P (fun u => f u > 0).
Proof.
  intros L F. destruct (F l L) as (d & D & K). exists d. split; [easy|]. intros u U N.
  generalize (K u (conj U N)) (exp_pos (- g u)). simpl. unfold R_dist. by_cases; nra.
Qed.

Lemma tends_at_last (f g : R -> R) P l : at_last P (fun u => f u = g u) -> limit1_in g P l 0 -> limit1_in f P l 0.
Proof.
  intros (a & A & S) G e E. destruct (G e E) as (b & B & K). exists (Rmin a b). split; [now apply Rmin_pos|].
  intros u [U N]. generalize (Rmin_l a b) (Rmin_r a b). intros. simpl in *. rewrite S by (easy || lra). apply K. split; [easy|lra].
Qed.

Lemma atan_mirrored x : atan x = - atan (- x).
Proof. rewrite atan_opp. ring. Qed.

Lemma leads_atan_far P f : at_last P (fun u => f u > 0) -> limit1_in (fun u => 1 / f u) P 0 0 ->
  leads P (fun u => atan (f u)) (PI / 2) (fun _ => 0).
Proof.
  intros (d & D & K) F. apply finite_leads, tends_at_last with (fun u => PI / 2 - atan (1 / f u)).
  - exists d. split; [easy|]. intros u U N. unfold Rdiv at 2. rewrite Rmult_1_l, atan_inv by now apply K. ring.
  - apply tends_to with (PI / 2 - atan 0); [|rewrite atan_0; ring]. apply limit_minus; [apply tends_constant|].
    exact (tends_through _ _ _ _ _ (smooth_is_continuous _ _ _ (slope_atan 0)) F).
Qed.
