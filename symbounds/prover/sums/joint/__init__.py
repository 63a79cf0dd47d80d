"""Methods for the joint law of several random variables: entropies, independence and Markov chains."""
