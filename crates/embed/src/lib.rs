//! Embeddings of diffs and repository states, with candle
