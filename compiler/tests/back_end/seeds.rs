//! Which random programs a test tries.

/// Those that the environment variable names, or else the first few.
pub fn seeds(variable: &str, few: u64) -> std::ops::Range<u64> {
    let Ok(asked) = std::env::var(variable) else { return 0..few };
    let (first, end) = asked.split_once("..").expect("seeds are given as FIRST..END");
    first.parse().expect("a number")..end.parse().expect("a number")
}
