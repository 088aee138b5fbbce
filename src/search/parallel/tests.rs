//! Split points, on one thread.

use std::sync::Arc;

use super::risk::NodeType;
use super::split_point::{Job, SplitPoint};
use crate::search::cores::{Core, Cores};
use crate::search::node::Node;
use crate::search::tree::WorkTimes;
use crate::search::value::{Candidate, Score};

type Split = Arc<SplitPoint<()>>;

fn on_a_core(test: impl Fn(&Core) + Sync) {
    let times = WorkTimes { node: 1, inner_node: 0, copy: 0 };
    Cores::new(1, false).unwrap().run(times, |core| test(&core));
}

fn split(node_type: NodeType, parent: Option<Job<()>>) -> Split {
    let depth = parent.as_ref().map_or(9, |job| job.split.depth - 1);
    let beta = if node_type == NodeType::Pv { 100 } else { 1 };
    let node = Node { tried: 1, ..Node::new(depth, false, 0, beta) };
    let candidates: Vec<_> = (0..8).map(|branch| Candidate::new(branch, 0)).collect();
    Arc::new(SplitPoint::new((), node, node_type, depth, &candidates, parent))
}

fn begin(core: &Core, split: &Split) -> Job<()> {
    let index = split.take(core).unwrap();
    Job { split: Arc::clone(split), index, round: split.begin(index).2 }
}

fn finish(core: &Core, split: &Split, value: i32, restarts: bool) -> bool {
    split.record(core, begin(core, split).index, Score::estimate(value), restarts)
}

#[test]
fn a_rise_in_alpha_ends_the_work_below_a_node_but_not_the_node() {
    on_a_core(|core| {
        let top = split(NodeType::Pv, None);
        let below = split(NodeType::Cut, Some(begin(core, &top)));
        assert!(!finish(core, &top, 0, true) && below.next_risk(core).is_some());
        assert!(finish(core, &top, 10, true) && below.is_aborted());
        assert!(!top.is_done() && !begin(core, &top).is_aborted());
        assert_eq!(top.node().alpha, 10);
    });
}

#[test]
fn without_restarts_only_a_cut_off_ends_work() {
    on_a_core(|core| {
        let top = split(NodeType::Pv, None);
        let below = split(NodeType::Cut, Some(begin(core, &top)));
        assert!(!finish(core, &top, 10, false) && below.next_risk(core).is_some());
        assert!(finish(core, &top, 100, false) && below.is_aborted());
        assert!(top.is_done() && top.take(core).is_none());
    });
}

#[test]
fn a_branch_that_replies_fail_to_refute_puts_its_siblings_at_risk_until_it_ends() {
    on_a_core(|core| {
        let top = split(NodeType::Pv, None);
        let [first, second] = [(); 2].map(|()| split(NodeType::Cut, Some(begin(core, &top))));
        let risk = |split: &Split| split.next_risk(core).unwrap();
        assert!(risk(&first) < risk(&second) && risk(&second) < risk(&top));
        assert!(first.precedes(&second) && second.precedes(&top) && !top.precedes(&first));
        for _ in 0..4 {
            assert!(!finish(core, &second, 0, true));
        }
        assert!(risk(&second) < risk(&first));
        top.record(core, 1, Score::estimate(0), true);
        second.report_progress(core);
        assert_eq!(risk(&first), 0);
    });
}
