use breakeven_tables::{Format, Result, Table};

fn read(text: &str) -> Result<Table> {
    Table::from_bytes(text.as_bytes(), "t")
}

fn numbers(text: &str) -> Result<Vec<f64>> {
    Ok(read(text)?.require("v")?.numbers()?.into_iter().flatten().collect())
}

fn seconds(cells: &[&str]) -> Result<Vec<i64>> {
    let table = read(&format!("id;v\n{}", cells.iter().map(|cell| format!("1;{cell}\n")).collect::<String>()))?;
    Ok(table.require("v")?.timestamps()?.into_iter().flatten().map(|time| time / 1_000_000_000).collect())
}

#[test]
fn every_way_to_save_a_table_reads_the_same() {
    for text in [
        "name,v\na,1234.5\nb,-2",
        "\u{feff}name,v\r\na,1234.5\r\nb,-2\r\n",
        "name,v\ra,1234.5\rb,-2\r",
        "name\tv\na\t1234.5\nb\t−2\n",
        "name|v\na|1.2345e3\nb|-2\n",
        "sep=;\nName;V\na;1234,5\nb;-2\n",
        "name;v\na;1.234,5\nb;-2,000\n",
        "name,v\na,\"1,234.5\"\nb,-2\n",
        "Monthly report,\nAll sites\n\n,\nNAME,V\n\na,1234.5\n,\n# a note\nb,-2\n\n\n",
        "# made by hand, in May\nname,v\na,1234.5\nname,v\nb,-2\n",
        " name , v ,\n \"a\" , 1234.5 ,\nb, -2,,\n",
        "{\"name\": \"a\", \"v\": 1234.5}\n\n{\"v\": \"-2\", \"name\": \"\\u0062\"}\n",
        "[\n{\"name\": \"a\", \"v\": 1234.5},\n{\"name\": \"b\", \"v\": -2}\n]",
    ] {
        assert_eq!(numbers(text), Ok(vec![1234.5, -2.0]), "{text:?}");
        assert_eq!(read(text).unwrap().require("name").unwrap().texts().unwrap(), [Some("a"), Some("b")], "{text:?}");
    }
    let utf16: Vec<u8> = "\u{feff}v\tw\n7\t8".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Table::from_bytes(&utf16, "t").unwrap().require("v").unwrap().integers(), Ok(vec![Some(7)]));
    assert_eq!(numbers("v\n1,5\n2\n"), Ok(vec![1.5, 2.0]));
}

#[test]
fn other_columns_do_not_turn_decimals_into_thousands() {
    assert_eq!(numbers("host,v\n\"192.168.100.101\",12.345\n"), Ok(vec![12.345]));
    assert_eq!(numbers("parts,v\n\"1,2\",12.345\n\"3,4\",0.125\n"), Ok(vec![12.345, 0.125]));
    assert_eq!(numbers("version;v\n1.2;1,234\n1.3;0,5\n"), Ok(vec![1.234, 0.5]));
    assert_eq!(numbers("share;v\n0,5;1.234\n"), Ok(vec![1234.0]));
}

#[test]
fn the_lines_of_a_quoted_text_do_not_choose_the_separator() {
    assert_eq!(numbers("v,query\n1,\"set a;go\nset b;go\nset c;go\nset d;go\"\n"), Ok(vec![1.0]));
    assert_eq!(numbers("event\tv\n{\"a\": 1}\t2\n"), Ok(vec![2.0]));
}

#[test]
fn one_faulty_cell_does_not_change_what_a_column_holds() {
    let table = read("n,t,word,none\n1,2024-03-01,a,\n#DIV/0!,soon,b,\n2.5,13/03/2024,3,NA").unwrap();
    let holds: Vec<_> = table.columns().map(|column| (column.holds_numbers(), column.holds_times())).collect();
    assert_eq!(holds, [(true, false), (false, true), (false, false), (true, false)]);
}

#[test]
fn the_order_of_day_and_month_holds_for_later_batches() {
    let mut days = Vec::new();
    let mut receive = |table: Table, _| {
        days.extend(table.require("v").unwrap().timestamps().unwrap()[0].map(|time| time / 86_400_000_000_000));
        true
    };
    Table::in_batches(b"id,v\n1,31/01/1970\n2,01/02/1970", "t", 1, &mut receive).unwrap();
    assert_eq!(days, [30, 31]);
}

#[test]
fn a_small_file_cannot_stand_for_a_huge_table() {
    let refusal = |bytes: &[u8]| {
        let mut receive = |table: Table, _| table.rows() * table.columns().len() <= 2_000_000;
        Table::in_batches(bytes, "t", 1 << 15, &mut receive).unwrap_err().message
    };
    let names = |count: usize| (0..count).map(|at| format!("c{at}"));
    let header = |count| names(count).collect::<Vec<_>>().join(",");
    let object =
        |count| format!("{{{}}}", names(count).map(|name| format!("{name:?}:1")).collect::<Vec<_>>().join(","));
    assert_eq!(read(&header(10_000)).unwrap().columns().len(), 10_000);
    for text in [header(10_001), header(50_000), object(10_001)] {
        assert_eq!(refusal(text.as_bytes()), "there are more than 10000 columns");
    }
    let short_rows = format!("{}\n{}", header(10_000), "1,1\n".repeat(3000));
    assert!(read(&short_rows).unwrap_err().message.contains("100 cells for each byte"));
    let late_keys = "{}\n".repeat(10_000) + &object(10_000) + &"{}\n".repeat(10_000);
    assert!(refusal(late_keys.as_bytes()).contains("100 cells for each byte"));

    let (constant, mut parquet) = (Table::new().with_integers("v", vec![Some(1); 1_000_000]), Vec::new());
    constant.write_followed_by(&mut std::iter::repeat_n(constant.clone(), 24), Format::Parquet, &mut parquet).unwrap();
    assert_eq!(Table::count_rows(&parquet, "t"), Ok(25_000_000));
    assert!(refusal(&parquet).contains("100 cells for each byte"));
}

#[test]
fn rows_know_their_lines_in_any_batch_size() {
    let text = "title\n\nv,note\n1,\"two\nlines\"\n\n2,5\" pipe\n3\n";
    for rows in 1..5 {
        let mut seen = Vec::new();
        let mut receive = |table: Table, _| {
            let notes = table.require("note").unwrap().texts().unwrap();
            seen.extend((0..table.rows()).map(|row| format!("{} {}", table.line(row), notes[row].unwrap_or("-"))));
            true
        };
        Table::in_batches(text.as_bytes(), "t", rows, &mut receive).unwrap();
        assert_eq!(seen, ["4 two\nlines", "7 5\" pipe", "8 -"]);
    }
}

#[test]
fn integers_stay_exact_beside_fractions_and_gaps() {
    let table =
        read("{\"v\": 9007199254740993, \"w\": 1}\n{\"v\": 2.0, \"w\": 0.5}\n{\"v\": \"NA\", \"x\": \"NA\"}").unwrap();
    assert_eq!(table.require("v").unwrap().integers(), Ok(vec![Some(9_007_199_254_740_993), Some(2), None]));
    assert_eq!(table.require("w").unwrap().numbers(), Ok(vec![Some(1.0), Some(0.5), None]));
    assert_eq!(table.require("x").unwrap().texts(), Ok(vec![None, None, Some("NA")]));
}

#[test]
fn times_may_be_spelled_in_many_ways() {
    for cell in [
        "2024-03-13T14:05:00Z",
        "2024-03-13 16:05:00+02",
        "2024-03-13 14:05:00.000 UTC",
        "2024-03-13T09:05:00-0500",
        "2024/03/13 14:05",
        "13.03.2024 14:05:00",
        "13/03/2024 14:05",
        "3/13/2024 2:05:00 PM",
        "13 Mar 2024 14:05",
        "March 13, 2024 2:05 PM",
    ] {
        assert_eq!(seconds(&[cell]), Ok(vec![1_710_338_700]), "{cell}");
    }
    assert_eq!(seconds(&["01/02/1970", "01/13/1970"]), Ok(vec![86_400, 12 * 86_400]));
}

#[test]
fn what_is_wrong_or_could_mean_two_things_is_refused_with_its_line() {
    for (text, expected) in [
        ("w,v\n1,\"1,234\"", "t:2: column `v`: `1,234` may have decimals or grouped"),
        ("w;v\n1;1.500\n2;21.000", "t:2: column `v`: `1.500` may have decimals or grouped"),
        ("w,v\n1,2\n\n1,many", "t:4: column `v`: `many` is not a number"),
        ("w,v\n1,inf", "t:2: column `v`: `inf` is not a number"),
        ("w,v\n1,2\n1,2,5\n3,4", "t:3: this row has 3 fields and the header 2"),
        ("w,v\n1,2\n1,\"2\n3,4", "t:3: a quotation mark opens here and never closes"),
        ("v,v\n1,2", "t:1: the header has two columns `v`"),
        ("{\"v\": 1}\n{\"v\": }", "t:2: the row that starts here is not a JSON object"),
        ("{\"v\": NaN}", "t:1: the row that starts here is not a JSON object: expected value; write null"),
        ("// export\n{\"v\": 1, \"w\": 2}\n", "t:1: JSON cannot have a title or a comment"),
        ("```json\n[\n {\n  \"v\": 1\n }\n]\n```", "t:1: JSON cannot have a title or a comment"),
        ("parts,v\n\"1,2\",12.345", "t:2: column `v`: `12.345` may have decimals or grouped"),
        ("a\tb\tv\n1,5\t2.5\t12.345", "t:2: column `v`: `12.345` may have decimals or grouped"),
        ("a,b\n1,2", "t: there is no column `v`; the columns are a, b"),
        (" \n", "t: the file is empty"),
        ("PAR1\0PAR1", "t: this Parquet file cannot be read"),
    ] {
        let found = numbers(text).unwrap_err().to_string();
        assert!(found.starts_with(expected), "{found}");
    }
    assert!(seconds(&["01/02/2024"]).unwrap_err().message.contains("the day or the month first"));
    assert!(seconds(&["13.03.24 14:05"]).is_err());
    assert_eq!(Table::from_bytes(b"v\n1\ncaf\xe9", "t").unwrap_err().line, Some(3));
}

#[test]
fn no_text_panics() {
    let mut dice = fastrand::Rng::with_seed(1);
    let pieces =
        [",", ";", "\t", "\"", "\n", "\r", " ", "a", "b", "é", "1", ".", "-", "#", "{", "}", "[", ":", "'", "\u{feff}"];
    let mut tables = 0;
    for _ in 0..5000 {
        let text: String = (0..dice.usize(..30)).map(|_| dice.choice(pieces).unwrap()).collect();
        if let Ok(table) = read(&text) {
            tables += 1;
            assert!(table.columns().all(|column| column.texts().unwrap().len() == table.rows()), "{text:?}");
            table.columns().for_each(|column| drop(column.numbers()));
        }
    }
    assert!(tables > 1000);
}
