use std::path::Path;
use std::sync::LazyLock;

use breakeven_engine::sweep::SweepRequest;
use breakeven_engine::{Model, Problem, Process, Question, Result, document};
use breakeven_render::{DiagramRequest, Format, Picture};
use resvg::usvg::{self, FontdbResolver, Group, Node, fontdb, roxmltree};

pub const ODD_NAMES: [&str; 6] = [
    "<script>alert(1)</script>",
    "a&b\"",
    "数据仓库の集計エンジン",
    "Хранилище_данных_с_очень_длинным_названием_которое_никак_не_помещается_в_одну_строку_легенды",
    "مستودع البيانات",
    "a warehouse with a name so long that it needs several lines wherever it is printed, and then some more",
];

static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut database = fontdb::Database::new();
        database.load_fonts_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fonts"));
        database.set_sans_serif_family("Liberation Sans");
        database
    })
});

pub fn sample(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples").join(path)).unwrap()
}

pub struct Case {
    pub process: Process,
    pub model: Model,
    pub question: Question,
    pub sweep: SweepRequest,
}

impl Case {
    pub fn new(process: &str, model: &str, sweep: &str) -> Self {
        let (process, model) = (Process::parse(process).unwrap(), Model::parse(model).unwrap());
        Self { process, model, question: Question::default(), sweep: document::parse(sweep).unwrap() }
    }

    pub fn orders() -> Self {
        let (process, model) = (sample("measured/enrich-orders.yaml"), sample("examples/six-engines.model.yaml"));
        Self::new(&process, &model, "{x: orders, y: customers}")
    }

    pub fn star_join() -> Self {
        let (process, model) = (sample("examples/star-join.yaml"), sample("examples/eight-systems.model.yaml"));
        Self::new(&process, &model, "{x: a, y: s}").asking("level: plan")
    }

    /// Two fitted, priced systems. By hand: `small` takes 1 + rows / 100 ms and `large` 100 + rows / 1000 ms, so they
    /// break even at 11,000 rows. Neither holds 5 million rows.
    pub fn two_systems(names: [&str; 6]) -> Self {
        let [small, large, rows, share, read, keep] = names.map(|name| serde_json::to_string(name).unwrap());
        let is_plain = names[2] == "rows";
        let (count, selectivity) = if is_plain { (rows.as_str(), share.as_str()) } else { ("n", "s") };
        let process = format!(
            "name: {small}
parameters:
  {count}: {{min: 10, max: 10000000, scale: log, default: 1000, unit: {rows}}}
  {selectivity}: {{min: 0, max: 1, default: 0.5, unit: {share}}}
operators:
  - {{id: {read}, kind: invoke, rows: {count}, width: 10}}
  - {{id: {keep}, kind: selection, inputs: [{read}], selectivity: {selectivity}}}"
        );
        let system = |name: &str, fixed: f64, per_row: f64, price: f64| {
            format!(
                "  {name}:
    max_bytes: 50000000
    price_per_hour: {price}
    operators:
      invoke: {{fixed: {fixed}, spread: 0.3, runs: 40, measured: {{out: [10, 200000]}}}}
      selection: {{in: {per_row}, spread: 0.3, runs: 40}}
      transfer: {{fixed: 500, spread: 0.3}}\n"
            )
        };
        let systems = system(&small, 1.0, 0.01, 50.0) + &system(&large, 100.0, 0.001, 1.0);
        let model =
            format!("fit: {{runs: 160, median_error: 0.08, correlation: 0.3, drift: 0.1}}\nsystems:\n{systems}");
        Self::new(&process, &model, &format!("{{x: {count}, y: {selectivity}}}"))
    }

    pub fn plain() -> Self {
        Self::two_systems(["small", "large", "rows", "share", "read", "keep"])
    }

    pub fn asking(self, question: &str) -> Self {
        Self { question: document::parse(question).unwrap(), ..self }
    }

    pub fn problem(&self) -> Problem<'_> {
        Problem::new(&self.process, &self.model, &self.question).unwrap()
    }

    pub fn diagram(&self, request: &DiagramRequest) -> Result<Picture> {
        breakeven_render::diagram(&self.problem(), &self.sweep, request, None)
    }

    pub fn report(&self, request: &DiagramRequest) -> Result<Picture> {
        breakeven_render::report(&self.problem(), &self.sweep, request)
    }
}

pub fn request(text: &str) -> DiagramRequest {
    document::parse(text).unwrap()
}

pub fn text(picture: Result<Picture>) -> String {
    String::from_utf8(picture.unwrap().bytes).unwrap()
}

/// All the text that a reader sees, joined by spaces.
pub fn words(svg: &str) -> String {
    let document = roxmltree::Document::parse(svg).unwrap();
    let content = |node: roxmltree::Node| {
        node.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect::<String>()
    };
    document.descendants().filter(|node| node.has_tag_name("text")).map(content).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_says(svg: &str, phrases: &[&str]) {
    let words = words(svg);
    for phrase in phrases {
        assert!(words.contains(phrase), "no `{phrase}` in: {words}");
    }
}

fn text_boxes(group: &Group, boxes: &mut Vec<(String, usvg::Rect, bool)>) {
    for node in group.children() {
        match node {
            Node::Group(group) => text_boxes(group, boxes),
            Node::Text(text) => {
                let place = text.abs_transform();
                let is_slanted = place.kx.abs() > 0.01 && place.sx.abs() > 0.01;
                let ink = text.flattened().bounding_box().unwrap().transform(place).unwrap();
                boxes.push((text.chunks()[0].text().to_owned(), ink, is_slanted));
            }
            _ => {}
        }
    }
}

/// Draws a picture, checks that no text overlaps or is cut off as resvg sets it, and returns its SVG.
#[track_caller]
pub fn legible(name: &str, request: &DiagramRequest, draw: impl Fn(&DiagramRequest) -> Result<Picture>) -> String {
    let svg = String::from_utf8(draw(request).unwrap_or_else(|error| panic!("{name}: {error}")).bytes).unwrap();
    if let Some(folder) = std::env::var_os("BREAKEVEN_GALLERY") {
        for (format, extension) in [(Format::Svg, "svg"), (Format::Png, "png"), (Format::Html, "html")] {
            let picture = draw(&DiagramRequest { format, ..request.clone() }).unwrap();
            std::fs::write(Path::new(&folder).join(format!("{name}.{extension}")), picture.bytes).unwrap();
        }
    }
    let resolvers = usvg::Resolvers { font: &*FONTS, ..Default::default() };
    let tree = usvg::Tree::from_str(&svg, &Default::default(), &resolvers).unwrap();
    let mut boxes = Vec::new();
    text_boxes(tree.root(), &mut boxes);
    assert!(!boxes.is_empty() && !svg.contains("NaN") && !words(&svg).contains("inf"), "{name}");
    for (position, (text, ink, is_slanted)) in boxes.iter().enumerate() {
        let is_inside = ink.left() >= 0.0
            && ink.top() >= 0.0
            && ink.right() <= tree.size().width()
            && ink.bottom() <= tree.size().height();
        assert!(is_inside, "{name}: `{text}` is cut off");
        // The upright box of slanted text is mostly empty.
        for (other, other_ink, _) in boxes[..position].iter().filter(|other| !is_slanted && !other.2) {
            assert!(ink.intersect(other_ink).is_none(), "{name}: `{text}` overlaps `{other}`");
        }
    }
    svg
}
