//! MML and tracker music, compiled for the sound engine.
