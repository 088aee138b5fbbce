//! Configs, tournaments, scaling, resuming and shards.
