//! Dates and times, as nanoseconds since 1970 in UTC. A time without a zone is taken as UTC.

use std::sync::LazyLock;

use chrono::format::{Item, Parsed, StrftimeItems};
use chrono::{DateTime, NaiveTime};

/// Which of the first two numbers in `01/02/2024` is the day.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    DayFirst,
    MonthFirst,
}

/// One way to spell a time. `order` is set where the spelling with day and month swapped exists too.
struct Spelling {
    items: Vec<Item<'static>>,
    order: Option<Order>,
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let clear = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%d/%B/%Y", "%B %d, %Y", "%B %d %Y"];
    let dates = clear.into_iter().chain(["%a, %d %B %Y", "%Y年%m月%d日"]).map(|date| (date, None)).chain([
        ("%d/%m/%Y", Some(Order::DayFirst)),
        ("%d-%m-%Y", Some(Order::DayFirst)),
        ("%m/%d/%Y", Some(Order::MonthFirst)),
        ("%m-%d-%Y", Some(Order::MonthFirst)),
    ]);
    let times = [" %H:%M:%S%.f", "T%H:%M:%S%.f", " %H:%M:%S,%3f", " %H:%M", "T%H:%M", " %I:%M:%S%.f %p", " %I:%M %p"];
    let zoned = times.iter().flat_map(|time| ["", " %#z", " UTC", " GMT"].map(|zone| format!("{time}{zone}")));
    let times: Vec<String> = zoned.chain([String::new()]).collect();
    dates
        .flat_map(|(date, order)| times.iter().map(move |time| (format!("{date}{time}"), order)))
        .filter_map(|(pattern, order)| {
            Some(Spelling { items: StrftimeItems::new(&pattern).parse_to_owned().ok()?, order })
        })
        .collect()
});

impl Spelling {
    fn read(&self, text: &str) -> Option<i64> {
        let mut parsed = Parsed::new();
        chrono::format::parse(&mut parsed, text, self.items.iter()).ok()?;
        let time = if parsed.minute().is_some() { parsed.to_naive_time().ok()? } else { NaiveTime::MIN };
        let local = parsed.to_naive_date().ok()?.and_time(time).and_utc().timestamp_nanos_opt()?;
        local.checked_sub(i64::from(parsed.offset().unwrap_or(0)) * 1_000_000_000)
    }
}

/// Reads the cells of one column, trying first the spelling that fitted last.
pub(crate) struct Reader {
    order: Order,
    last: usize,
}

impl Reader {
    pub(crate) fn new(order: Order) -> Self {
        Self { order, last: 0 }
    }

    /// The time, and whether the spelling relied on the order of day and month.
    pub(crate) fn read(&mut self, text: &str) -> Option<(i64, bool)> {
        if let Ok(time) = DateTime::parse_from_rfc3339(text) {
            return Some((time.timestamp_nanos_opt()?, false));
        }
        std::iter::once(self.last).chain(0..SPELLINGS.len()).find_map(|index| {
            let spelling = SPELLINGS.get(index).filter(|it| it.order.is_none_or(|order| order == self.order))?;
            let time = spelling.read(text)?;
            self.last = index;
            Some((time, spelling.order.is_some()))
        })
    }
}

/// Whether it starts as `2024-03-01` does.
pub(crate) fn is_iso_8601(text: &str) -> bool {
    text.split_once('-').is_some_and(|(year, _)| year.len() == 4 && year.bytes().all(|byte| byte.is_ascii_digit()))
}
