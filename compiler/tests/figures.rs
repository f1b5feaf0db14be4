//! No benchmark may take more cycles or bytes than `benches/figures.tsv` records.

#[path = "../benches/figures/compile.rs"]
mod compile;
#[expect(dead_code, reason = "only the report needs the peers' figures")]
#[path = "../benches/figures/measure.rs"]
mod measure;

use rayon::prelude::*;

#[test]
fn no_figure_is_worse_than_its_record() {
    let worse = measure::rows().into_par_iter().filter_map(|row| {
        let (found, recorded) = (row.measure().unwrap(), row.recorded);
        (found.cycles > recorded.cycles || found.bytes > recorded.bytes)
            .then(|| format!("{}: {found:?}, recorded {recorded:?}\n", row.program))
    });
    let worse: String = worse.collect();
    assert!(
        worse.is_empty(),
        "{worse}If that is a fair price, run `cargo bench --profile dev --bench figures -- --record`."
    );
}
