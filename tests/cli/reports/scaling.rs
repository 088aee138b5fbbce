//! Speed-up and what explains it.

use super::made::Made;
use super::{assert_figures, assert_says};
use crate::support::output;

pub fn experiment(keys: &str) -> Made {
    Made::new("connect6", &["Ann"], "scaling", keys)
}

#[test]
fn speedup_is_the_geometric_mean_of_ratios_of_medians() {
    let mut made = experiment("threads = [2, 4]");
    made.timed("Ann,pvs,3,serial,1", "AA", (1000, 100), &[100.0, 90.0, 410.0]);
    made.timed("Ann,pvs,3,serial,1", "BB", (3000, 100), &[900.0, 900.0, 900.0]);
    made.timed("Ann,pvs,3,ybw,2", "AA", (1250, 90), &[100.0, 100.0, 100.0]);
    made.timed("Ann,pvs,3,ybw,2", "BB", (3750, 90), &[400.0, 300.0, 500.0]);
    // An interrupted run has timed only one position on four threads.
    made.timed("Ann,pvs,3,ybw,4", "BB", (3300, 50), &[450.0]);
    let text = made.report();

    let [serial, two, four] = &made.rows("speedup.csv")[..] else { panic!() };
    assert_figures(
        serial,
        &[("mean_wall_ms", "550"), ("speedup", "1"), ("node_overhead", "0"), ("cpu_percent", "50")],
    );
    assert_figures(
        two,
        &[
            ("speedup", "1.5"),
            ("efficiency", "0.75"),
            ("node_overhead", "0.25"),
            ("busy_percent", "90"),
        ],
    );
    assert_figures(
        two,
        &[("idle_percent", "10"), ("extra_nodes_percent", "18"), ("slower_nodes_percent", "-3")],
    );
    let [low, high] = ["speedup_low", "speedup_high"].map(|end| two[end].parse::<f64>().unwrap());
    assert!(low <= 1.0 && high >= 2.25, "the positions alone give 1 and 2.25: {two:?}");
    assert_figures(
        four,
        &[
            ("speedup", "2"),
            ("speedup_low", ""),
            ("node_overhead", "0.1"),
            ("oversubscribed", "true"),
        ],
    );
    assert_says(&text, "* More threads than cores");
    // The mean times, 550 ms and 250 ms, would give 2.20×.
    assert_says(&text, "gives 1.50× for ybw on 2 threads at 100.0% CPU");
    assert_says(&text, "serial 1 300 ms 1.00×");
    assert_says(&text, "ybw 2 200 ms 1.50×");

    let (page, sheet) = (made.read("report.html"), made.read("speedup.csv"));
    assert_says(&page, "ybw on 2 threads cannot be told from the serial search");
    assert_says(&page, "18.46%");
    assert!(!page.contains("2.20×") && !page.contains("550 ms"));
    made.report();
    assert_eq!([page, sheet], [made.read("report.html"), made.read("speedup.csv")], "seeded");
}

#[test]
fn searches_are_compared_with_the_first_listed_and_have_a_branching_factor() {
    let mut made = experiment("search = [\"pvs\", \"minimax\"]\nthreads = [1]");
    for depth in 1..=3 {
        for (search, factor) in [("minimax", 40_u32), ("pvs", 10)] {
            let (set_up, nodes) = (format!("Ann,{search},{depth},serial,1"), 3 * factor.pow(depth));
            made.timed(&set_up, "AA", (nodes, 100), &[nodes.into()]);
        }
    }
    let text = made.report();
    let rows = made.rows("speedup.csv");
    assert_figures(&rows[0], &[("search", "pvs"), ("versus_first", "1")]);
    assert_figures(&rows[4], &[("search", "minimax"), ("depth", "2"), ("versus_first", "0.0625")]);
    assert_says(&made.read("report.html"), "is 10.0 for pvs and 40.0 for minimax");
    assert_says(&made.read("charts/connect6-nodes-by-depth.svg"), "minimax (b = 40.0)");
    assert_says(
        &text,
        "Branching Depth 1 Depth 2 Depth 3 pvs 10.0 30 300 3k minimax 40.0 120 4.8k",
    );
}

#[test]
fn a_differing_answer_is_a_warning_unless_the_scheme_may_differ() {
    let mut made = experiment("parallel = [\"ybw\", \"lazy\"]\nthreads = [2]");
    made.timed("Ann,pvs,3,serial,1", "AA", (1000, 100), &[100.0]);
    made.scaling += "connect6,Ann,pvs,3,lazy,2,AA,1,AABB,8,1000,60,,,,\n";
    assert!(!made.report().contains("another value"));
    assert_says(&made.read("report.html"), "differed from the serial one in 1 of 1 search");
    made.scaling = made.scaling.replace("lazy", "ybw");
    assert_says(&made.report(), "1 timed search of Connect6 returned another value");
}

#[test]
fn searches_that_did_not_get_their_cores_give_no_figure() {
    let mut made = experiment("threads = [2]");
    made.timed("Ann,pvs,3,serial,1", "AA", (1000, 100), &[100.0, 100.0, 100.0]);
    made.timed("Ann,pvs,3,ybw,2", "AA", (1000, 100), &[50.0, 90.0, 50.0]);
    assert!(!made.report().contains("their cores"));

    // Two busy threads for 90 ms, with the CPU time of one.
    made.scaling = made.scaling.replace(",90,180,100,", ",90,90,50,");
    assert_says(&made.report(), "1 of 6 timed searches of Connect6 did not get their cores");
    assert_figures(&made.rows("speedup.csv")[1], &[("speedup", "2"), ("mean_wall_ms", "50")]);

    made.scaling = made.scaling.replacen(",50,100,100,", ",50,50,50,", 1);
    assert_says(&made.brief(), "No speed-up could be measured");
    assert_figures(&made.rows("speedup.csv")[1], &[("speedup", ""), ("slower_nodes_percent", "")]);

    for file in ["run.toml", "scaling.csv"] {
        made.sandbox.write(&format!("copy/{file}"), made.read(file));
    }
    output(&mut made.sandbox.plybench(&["compare", "out", "copy", "--out", "both"]));
    let compared = made.sandbox.read("both/compare.csv");
    assert!(compared.contains("serial") && !compared.contains("ybw"), "{compared}");
}

#[test]
fn a_repeat_far_from_the_others_is_flagged_with_the_remedy() {
    for (last, outliers) in [(104.0, "0"), (120.0, "0"), (300.0, "1")] {
        let mut made = experiment("threads = [1]");
        made.timed("Ann,pvs,3,serial,1", "AA", (1000, 100), &[100.0, 100.1, last]);
        made.timed("Ann,pvs,3,serial,1", "BB", (9000, 100), &[900.0, 901.0, 899.0]);
        assert_eq!(made.brief().contains("Outliers: 1 timed search"), outliers == "1");
        assert_figures(&made.rows("speedup.csv")[0], &[("outliers", outliers)]);
    }
}
