//! The terms that may explain an operator's time.

use breakeven_engine::Kind;
use breakeven_engine::model::{Measure, Term};

use super::{
    Candidate, FREE, PLAIN, POINTS_FOR_CURVES, POINTS_FOR_SIZES, Part, Point, STEEP, Terms, bends, distinct,
    proportional,
};

/// The order of the candidates is the rule for terms that a log cannot tell apart: rows come before bytes, inputs
/// before the output, and a join's two inputs share alike.
#[derive(Clone, Copy, Debug)]
pub(in crate::fit) struct OperatorTerms {
    pub kind: Option<Kind>,
    pub is_nested_loop: bool,
}

fn candidate(names: &[&str], price: f64) -> Candidate {
    Candidate { parts: names.iter().filter_map(|name| name.parse().ok().map(Part::Term)).collect(), price }
}

impl Terms for OperatorTerms {
    fn candidates(&self, points: &[Point]) -> Vec<Candidate> {
        let column = |measure: Measure| points.iter().map(|point| point.at[measure as usize]).collect::<Vec<_>>();
        let is_known = |measure: &Measure| points.iter().any(|point| point.at[*measure as usize] > 0.0);
        let choices = [
            &[Measure::In, Measure::In2][..],
            &[Measure::Out],
            &[Measure::InBytes, Measure::In2Bytes],
            &[Measure::OutBytes],
        ];
        let mut known = choices.into_iter().map(|choice| choice.iter().copied().filter(is_known).collect::<Vec<_>>());
        let Some(main) = known.find(|measures| !measures.is_empty()) else {
            return vec![Candidate::free(Term::fixed())];
        };
        let names: Vec<&str> = main.iter().map(|measure| measure.as_str()).collect();
        let points_apart = distinct(points);

        // At one size nothing tells a fixed cost from one per row. Per row is the safer guess for larger sizes.
        let sorts = self.kind == Some(Kind::OrderBy) && main == [Measure::In];
        let mut candidates =
            vec![candidate(if sorts { &["in_log_in"] } else { &names }, FREE), Candidate::free(Term::fixed())];
        if self.is_nested_loop {
            candidates.push(candidate(&["in_times_in2"], FREE));
        }
        if points_apart >= POINTS_FOR_SIZES {
            candidates.extend(Measure::ALL[..6].iter().map(|measure| candidate(&[measure.as_str()], PLAIN)));
        }
        if points_apart >= POINTS_FOR_CURVES {
            for name in ["in", "in2", "out"] {
                candidates
                    .extend([format!("sqrt_{name}"), format!("{name}_log_{name}")].map(|it| candidate(&[&it], PLAIN)));
            }
            candidates.extend(["in_times_in2", "in_times_out", "in2_times_out"].map(|name| candidate(&[name], STEEP)));
        }
        for (at, &measure) in main.iter().enumerate() {
            if at == 0 || !proportional(&column(main[0]), &column(measure)) {
                let over = |size: f64| candidate(&[&format!("{}_over_{size}", measure.as_str())], PLAIN);
                candidates.extend(bends(column(measure)).into_iter().map(over));
            }
        }
        candidates
    }
}
