use breakeven_tables::{Format, Table};

#[test]
fn every_format_gives_back_what_was_written() {
    let texts = [Some("=1+1"), Some("'=quoted"), Some("a,\"b\"\nc"), None, Some("-5")];
    let numbers = [Some(0.1), Some(1e-300), None, Some(-2.0), Some(1.234)];
    let integers = [Some(i64::MAX), None, Some(0), Some(-1), Some(7)];
    let times = [Some(1_710_338_700_123_456_789), None, Some(0), Some(1), Some(2)];
    let table = Table::new()
        .with_texts("@t", texts)
        .with_numbers("n", numbers)
        .with_integers("i", integers)
        .with_timestamps("d", times);
    for format in [Format::Csv, Format::Parquet, Format::JsonLines] {
        let mut bytes = Vec::new();
        table.write_followed_by(&mut [table.clone()].into_iter(), format, &mut bytes).unwrap();
        let back = Table::from_bytes(&bytes, "t").unwrap();
        assert_eq!(back.format(), Some(format));
        assert_eq!(back.require("@t").unwrap().texts().unwrap(), texts.repeat(2));
        assert_eq!(back.require("n").unwrap().numbers().unwrap(), numbers.repeat(2));
        assert_eq!(back.require("i").unwrap().integers().unwrap(), integers.repeat(2));
        assert_eq!(back.require("d").unwrap().timestamps().unwrap(), times.repeat(2));
    }
}

#[test]
fn csv_cannot_start_a_formula() {
    let table = Table::new().with_texts("=name", ["=a", "+b", "-c", "@d", " =e", "-1.5", "f=g"].map(Some));
    assert_eq!(table.to_bytes(Format::Csv).unwrap(), b"'=name\n'=a\n'+b\n'-c\n'@d\n' =e\n-1.5\nf=g\n");
}

#[test]
fn a_lone_column_keeps_its_empty_cells() {
    let numbers = [None, Some(1.5), None];
    let bytes = Table::new().with_numbers("n", numbers).to_bytes(Format::Csv).unwrap();
    assert_eq!(Table::from_bytes(&bytes, "t").unwrap().require("n").unwrap().numbers().unwrap(), numbers);
}
