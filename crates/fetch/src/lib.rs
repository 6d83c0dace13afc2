//! Git remotes and Hugging Face hub files, into a local cache
