Definition for_all (low high : R) (P : R -> Prop) : Prop := forall i, is_integer i -> low <= i -> i <= high -> P i.

Fixpoint fold_first (n : nat) (op : R -> R -> R) (start low : R) (f : R -> R) : R :=
  match n with O => start | S k => op (fold_first k op start low f) (f (low + INR k)) end.

(* start, combined in turn with f low, f (low + 1), ..., f high. *)
Definition fold_range (op : R -> R -> R) (start low high : R) (f : R -> R) : R :=
  fold_first (Z.to_nat (Int_part (high - low + 1))) op start low f.

Definition sum (low high : R) (f : R -> R) : R := fold_range Rplus 0 low high f.

Definition product (low high : R) (f : R -> R) : R := fold_range Rmult 1 low high f.

Definition greatest (low high : R) (f : R -> R) : R := fold_range Rmax (f low) low high f.

Definition least (low high : R) (f : R -> R) : R := fold_range Rmin (f low) low high f.

Lemma fold_empty op start low high f : high < low -> fold_range op start low high f = start.
Proof.
  intro. unfold fold_range. assert (Int_part (high - low + 1) < 1)%Z.
  { apply lt_IZR. destruct (base_Int_part (high - low + 1)). lra. }
  now replace (Z.to_nat _) with O by lia.
Qed.

Lemma fold_last op start low high f previous : is_integer low -> is_integer high -> low <= high -> previous = high - 1 ->
  fold_range op start low high f = op (fold_range op start low previous f) (f high).
Proof.
  intros A B L ->. destruct (integer_steps low high A B L) as [n ->]. unfold fold_range.
  replace (low + INR n - low + 1) with (INR (S n)) by (rewrite S_INR; ring).
  replace (low + INR n - 1 - low + 1) with (INR n) by ring.
  rewrite (INR_IZR_INZ (S n)). rewrite (INR_IZR_INZ n) at 1. now rewrite !whole_part, !Nat2Z.id.
Qed.

Lemma fold_extreme op low high f : is_integer low -> forall previous, is_integer high -> low <= high -> previous = high - 1 ->
  fold_range op (f low) low high f = op (fold_range op (f low) low previous f) (f high).
Proof. intros. now apply fold_last. Qed.

Lemma fold_single op low high f : is_integer low -> (forall t, op t t = t) -> high = low ->
  fold_range op (f low) low high f = f high.
Proof. intros A S ->. rewrite (fold_last _ _ low low _ (low - 1)), fold_empty by (easy || lra). apply S. Qed.

Lemma range_induction (P : R -> Prop) low high : is_integer low -> is_integer high -> (forall h, h < low -> P h) ->
  (forall h, is_integer h -> low <= h -> h <= high -> P (h - 1) -> P h) -> P high.
Proof.
  intros A B start next. destruct (Rlt_dec high low); auto. apply (integer_induction P low high A B); [lra| |].
  - apply next; try apply start; auto; lra.
  - intros m M ? ? ?. apply next; auto using integer_add, integer_literal; try lra. now replace (m + 1 - 1) with m by ring.
Qed.

Ltac over_range low high h Wh L U :=
  unfold sum, product; pattern high; apply (range_induction _ low high); [easy|easy|intros h L|intros h Wh L U];
  [rewrite !fold_empty by easy|rewrite !(fold_last _ _ low h _ (h - 1)) by easy].

Lemma sum_add low high f g x y : is_integer low -> is_integer high -> x = sum low high f -> y = sum low high g ->
  x + y = sum low high (fun i => f i + g i).
Proof. intros A B -> ->. over_range low high h Wh L U; lra. Qed.

Lemma sum_scaled low high f (k : R -> R) x : is_integer low -> is_integer high -> (forall t, k t = k 1 * t) ->
  x = sum low high f -> k x = sum low high (fun i => k (f i)).
Proof. intros A B K ->. rewrite K. over_range low high h Wh L U; [ring|]. intros <-. rewrite (K (f h)). ring. Qed.

Lemma sum_zero low high : is_integer low -> is_integer high -> 0 = sum low high (fun _ => 0).
Proof. intros A B. over_range low high h Wh L U; lra. Qed.

Lemma sum_shares low high c n : is_integer low -> is_integer high -> low <= high -> n = high - low + 1 ->
  c = sum low high (fun _ => c / n).
Proof.
  intros A B N E. assert (K : low <= high -> sum low high (fun _ => c / n) = (high - low + 1) * (c / n)).
  { over_range low high h Wh L U; [lra|]. destruct (Rlt_dec (h - 1) low); [|intros -> ; lra].
    assert (h <= low) by (apply integer_gap; auto; lra). rewrite fold_empty by easy. replace h with low; lra. }
  rewrite K, <- E by easy. field. lra.
Qed.

Lemma sum_le low high f g : is_integer low -> is_integer high -> for_all low high (fun i => f i <= g i) ->
  sum low high f <= sum low high g.
Proof. intros A B K. over_range low high h Wh L U; [|specialize (K h Wh L U)]; lra. Qed.

Lemma sum_lt low high f g : is_integer low -> is_integer high -> low <= high -> for_all low high (fun i => f i < g i) ->
  sum low high f < sum low high g.
Proof.
  intros A B N K. unfold sum. rewrite !(fold_last _ _ low high _ (high - 1)) by easy.
  apply Rplus_le_lt_compat; [|apply K; auto; lra].
  apply sum_le; [easy|apply integer_add, integer_neg, integer_literal; easy|]. intros i ? ? ?. left. apply K; auto; lra.
Qed.

Lemma sum_eq low high f g : is_integer low -> is_integer high -> for_all low high (fun i => f i = g i) ->
  sum low high f = sum low high g.
Proof. intros A B K. over_range low high h Wh L U; [|specialize (K h Wh L U)]; lra. Qed.

Lemma for_all_empty low high P : high < low -> for_all low high P.
Proof. intros ? i ? ? ?. lra. Qed.

Lemma for_all_last low high P previous : is_integer high -> previous = high - 1 -> for_all low previous P -> P high ->
  for_all low high P.
Proof.
  intros B -> K H i I L [U| ->]; [|easy]. apply K; auto.
  apply integer_gap; [easy|apply integer_add, integer_neg, integer_literal; easy|lra].
Qed.

Lemma for_all_counted low high (P : R -> Prop) f : is_integer low -> is_integer high ->
  (forall i, P i /\ f i = 0 \/ ~ P i /\ f i = 1) -> for_all low high P <-> 0 = sum low high f.
Proof.
  intros A B K. enough (0 <= sum low high f /\ (for_all low high P <-> 0 = sum low high f)) by easy.
  over_range low high h Wh L U.
  - repeat split; auto using for_all_empty; lra.
  - intros [N [F G]]. split; [destruct (K h); lra|]. split.
    + intro H. rewrite <- F by (intros i ? ? ?; apply H; auto; lra). destruct (K h) as [|[[] _]]; [lra|apply H; auto; lra].
    + intro E. destruct (K h) as [[? ?]|]; [|lra]. apply (for_all_last _ _ _ (h - 1)); auto. apply G. lra.
Qed.

Lemma integer_sum low high f : is_integer low -> is_integer high -> for_all low high (fun i => is_integer (f i)) ->
  is_integer (sum low high f).
Proof. intros A B K. over_range low high h Wh L U; auto using integer_add, integer_literal. Qed.

Lemma integer_prod low high f : is_integer low -> is_integer high -> for_all low high (fun i => is_integer (f i)) ->
  is_integer (product low high f).
Proof. intros A B K. over_range low high h Wh L U; auto using integer_mul, integer_literal. Qed.

Lemma fold_attained op low high f (G : Prop) : (forall a b, op a b = a \/ op a b = b) ->
  is_integer low -> is_integer high -> low <= high ->
  (forall k, is_integer k -> low <= k -> k <= high -> f k = fold_range op (f low) low high f -> G) -> G.
Proof.
  intros C A B N K.
  enough (exists k, is_integer k /\ low <= k <= Rmax low high /\ f k = fold_range op (f low) low high f) as (k & ? & W & ?).
  { rewrite Rmax_right in W by easy. now apply (K k). }
  over_range low high h Wh L U.
  - exists low. repeat split; auto using Rmax_l; lra.
  - intros (k & ? & W & <-). destruct (C (f k) (f h)) as [-> | ->]; [exists k|exists h];
    repeat split; auto; revert W; by_cases; lra.
Qed.

Lemma greatest_attained low high f (G : Prop) : is_integer low -> is_integer high -> low <= high ->
  (forall k, is_integer k -> low <= k -> k <= high -> f k = greatest low high f -> G) -> G.
Proof. apply fold_attained. intros. by_cases; auto. Qed.

Lemma least_attained low high f (G : Prop) : is_integer low -> is_integer high -> low <= high ->
  (forall k, is_integer k -> low <= k -> k <= high -> f k = least low high f -> G) -> G.
Proof. apply fold_attained. intros. by_cases; auto. Qed.

Lemma greatest_bounds low high f : is_integer low -> is_integer high -> for_all low high (fun i => f i <= greatest low high f).
Proof.
  intros A B. unfold greatest. pattern high. apply (range_induction _ low high A B); [auto using for_all_empty|].
  intros h I L U K. rewrite (fold_last _ _ low h _ (h - 1)) by easy. apply (for_all_last _ _ _ (h - 1)); auto using Rmax_r.
  intros i X Y Z. eapply Rle_trans; [now apply K|apply Rmax_l].
Qed.

Lemma least_bounds low high f : is_integer low -> is_integer high -> for_all low high (fun i => f i >= least low high f).
Proof.
  intros A B. unfold least. pattern high. apply (range_induction _ low high A B); [auto using for_all_empty|].
  intros h I L U K. rewrite (fold_last _ _ low h _ (h - 1)) by easy.
  apply (for_all_last _ _ _ (h - 1)); auto using Rle_ge, Rmin_r.
  intros i X Y Z. eapply Rge_trans; [now apply K|apply Rle_ge, Rmin_l].
Qed.

Lemma integer_greatest low high f : is_integer low -> is_integer high -> low <= high ->
  for_all low high (fun i => is_integer (f i)) -> is_integer (greatest low high f).
Proof. intros A B N K. apply (greatest_attained low high f); auto. intros k ? ? ? <-. auto. Qed.

Lemma integer_least low high f : is_integer low -> is_integer high -> low <= high ->
  for_all low high (fun i => is_integer (f i)) -> is_integer (least low high f).
Proof. intros A B N K. apply (least_attained low high f); auto. intros k ? ? ? <-. auto. Qed.

(* f (z - n + 1) + ... + f z, in a form that computes. *)
Fixpoint stretch (n : nat) (z : Z) (f : R -> R) : R :=
  match n with O => 0 | S k => stretch k (Z.pred z) f + f (IZR z) end.

Lemma sum_stretch low f n z y : is_integer low -> low <= IZR y + 1 -> y = (z - Z.of_nat n)%Z ->
  sum low (IZR z) f = sum low (IZR y) f + stretch n z f.
Proof.
  intros A L. revert z. induction n; intros z E; simpl stretch; [replace y with z by lia; ring|].
  rewrite <- Rplus_assoc, <- IHn by lia. apply fold_last; auto using integer_literal.
  - rewrite <- plus_IZR in L. apply (Rle_trans _ _ _ L), IZR_le. lia.
  - now rewrite <- minus_IZR.
Qed.

Lemma sum_above total before more old least most new :
  total = before + more -> before >= old -> least <= more <= most -> new = old + least -> total >= new.
Proof. lra. Qed.

Lemma sum_below total before more old least most new :
  total = before + more -> before <= old -> least <= more <= most -> new = old + most -> total <= new.
Proof. lra. Qed.
