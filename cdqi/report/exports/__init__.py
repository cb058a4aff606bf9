"""Tables, codebooks, the methods paragraph and the replication bundle."""
