use std::collections::BTreeMap;

use crate::support::*;

#[test]
fn the_worked_table_of_boehm_et_al_comes_out() {
    let log = normalized(&sample("examples/overlap.csv"));
    let expected = [14.09, 6.00, 6.09, 15.13, 6.25, 6.88, 14.00, 6.00, 6.00];
    assert_all_within(&column(&log, "normalized_ms"), &expected, 0.005);
    let weights = &log.report().weights;
    assert_all_within(&weights.iter().map(|it| it.normalized_ms).collect::<Vec<_>>(), &[14.41, 6.08, 6.32], 0.005);
    assert_near(weights[0].logged_ms, 16.33, 1e-3);
}

#[test]
fn their_two_level_costs_come_out() {
    let log = normalized(
        "system,instance,kind,duration_ms,rows_in,rows_out
         s1,1,receive,10,,1573\ns1,1,translation,150,1573,1345\ns1,1,invoke,70,1345,0
         s2,2,receive,10,,1105\ns2,2,translation,140,1105,1017\ns2,2,invoke,61,1017,0",
    );
    let weights = &log.report().weights;
    let costs: Vec<f64> = weights.iter().map(|it| it.abstract_cost.unwrap()).collect();
    assert_eq!(costs, [1573.0, 2918.0, 1345.0, 1105.0, 2122.0, 1017.0]);
    let found: Vec<f64> = weights.iter().map(|it| it.weight.unwrap()).collect();
    assert_all_within(&found, &[0.0064, 0.0514, 0.0520, 0.0090, 0.0660, 0.0600], 0.00005);
}

/// The time per row of the instances that ran four at a time, against that of those which ran alone.
fn four_against_one(file: &str) -> f64 {
    let log = normalized(&sample(file));
    let (table, times, rows) = (written(&log), column(&log, "normalized_ms"), column(&log, "rows_out"));
    let mut sums: BTreeMap<&str, [f64; 2]> = BTreeMap::new();
    for (at, instance) in table.require("instance").unwrap().texts().unwrap().into_iter().enumerate() {
        let sum = sums.entry(&instance.unwrap()[..2]).or_default();
        *sum = [sum[0] + times[at], sum[1] + rows[at]];
    }
    let change = (sums["p4"][0] / sums["p4"][1]) / (sums["p1"][0] / sums["p1"][1]) - 1.0;
    println!("{file}: {change:+.3}, {:?}", log.report().slowdowns);
    change
}

#[test]
fn the_slowdown_is_learned_from_real_logs() {
    assert!(four_against_one("measured/overlap-competing.csv").abs() < 0.35);
    assert!(four_against_one("measured/overlap-waiting.csv").abs() < 0.03);
}

#[test]
fn the_sweep_line_agrees_with_counting_every_millisecond() {
    for seed in 0..30 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let rows: Vec<(u32, u32, u32, u32, f64)> = (0..40)
            .map(|_| {
                (dice.u32(0..2), dice.u32(0..12), dice.u32(0..100), dice.u32(0..30), f64::from(dice.u32(1..=20)) / 20.0)
            })
            .collect();
        let mut text = "system,kind,host,instance,start_ms,end_ms,max_share\n".to_owned();
        for (host, instance, start, length, share) in &rows {
            text += &format!("s,action,h{host},{instance},{start},{},{share}\n", start + length);
        }
        let naive = rows.iter().map(|&(host, _, start, length, share)| {
            let counted = |tick: u32| {
                let runs = |instance| {
                    rows.iter().any(|it| (it.0, it.1) == (host, instance) && (it.2..it.2 + it.3).contains(&tick))
                };
                (1.0 / (0..12).filter(|&instance| runs(instance)).count() as f64).min(share) / share
            };
            (start..start + length).map(counted).sum()
        });
        assert_all_within(&column(&normalized(&text), "normalized_ms"), &naive.collect::<Vec<_>>(), 1e-6);
    }
}

#[test]
fn a_two_core_machine_is_told_from_one_that_only_waits() {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut text = "system,kind,instance,rows_in,start_ms,end_ms\n".to_owned();
    for round in 0..80 {
        let (together, rows) = (dice.u32(1..=8), f64::from(dice.u32(100..1000)));
        for (system, slowdown) in [("cores", (f64::from(together) / 2.0).max(1.0)), ("waits", 1.0)] {
            for member in 0..together {
                let (start, time) = (f64::from(round) * 1e5, rows * slowdown * noise(&mut dice, 0.03));
                text += &format!("{system},action,{system}{round}-{member},{rows},{start},{}\n", start + time);
            }
        }
    }
    let log = normalized(&text);
    let shares: Vec<_> = log.report().slowdowns.iter().map(|it| (it.system.as_str(), it.max_share)).collect();
    assert_eq!(shares, [("cores", 0.5), ("waits", 0.0)]);
}

#[test]
fn a_queued_instance_neither_works_nor_slows_others() {
    let log = normalized(
        "system,kind,start_ms,end_ms,wait_ms,max_share\ns,action,0,10,0,1\ns,action,0,20,10,1\ns,action,30,31,5,1",
    );
    assert_all_within(&column(&log, "normalized_ms"), &[10.0, 10.0, -1.0], 1e-9);
}

#[test]
fn files_share_a_clock_only_if_it_counts_from_1970() {
    let times = |start: &str, end: &str| {
        let file = format!("system,kind,instance,start_ms,end_ms,max_share\ns,action,1,{start},{end},1");
        column(&try_normalize(&[&file, &file], &[], &[]).unwrap(), "normalized_ms")
    };
    assert_all_within(&times("0", "1000"), &[1000.0, 1000.0], 0.0);
    assert_all_within(&times("2026-01-05 10:00:00", "2026-01-05 10:00:01"), &[500.0, 500.0], 0.01);
}

#[test]
fn a_failed_run_slows_others_but_gives_no_time() {
    let log = normalized("system,kind,status,start_ms,end_ms,max_share\ns,action,OK,0,10,1\ns,action,timeout,0,10,1");
    assert_all_within(&column(&log, "normalized_ms"), &[5.0, -1.0], 1e-9);
    assert_eq!(log.report().changes[0].reason, "the run failed, with status `timeout`");
}
