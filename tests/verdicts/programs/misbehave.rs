// Does what the input's first line says, then prints "ok". The second line is the argument.
use std::io::{stderr, stdin, stdout, Write};
use std::time::{Duration, Instant};
use std::{fs::File, net::TcpStream, process, ptr, thread};

const MIB: usize = 1 << 20;

fn touched(size: usize, used: usize) -> Vec<u8> {
    let mut block = vec![0u8; size];
    for i in (0..used.min(1024 * MIB)).step_by(4096) {
        unsafe { ptr::write_volatile(&mut block[i], 1) };
    }
    block
}

fn descend(depth: usize) -> usize {
    if depth == 0 {
        return 0;
    }
    descend(depth - 1) + (unsafe { ptr::read_volatile(&depth) } == depth) as usize
}

fn spin() {
    let start = Instant::now();
    while start.elapsed().as_secs() < 20 {}
}

fn line() -> String {
    let mut text = String::new();
    stdin().read_line(&mut text).unwrap();
    text.trim().to_string()
}

fn main() {
    let (mode, text) = (line(), line());
    let n: usize = text.parse().unwrap_or(0);
    let row = vec![b' '; MIB / 16];
    match mode.as_str() {
        "allocate" => drop(touched(n * MIB, n * MIB)),
        "grow" => drop((0..n * 16).map(|_| touched(MIB / 16, MIB / 16)).collect::<Vec<_>>()),
        "churn" => (0..n).for_each(|_| drop(touched(MIB, MIB))),
        "reserve" => drop(touched(n * MIB, 1)),
        "recurse" => assert_eq!(descend(n), n),
        "recurse_in_thread" => assert_eq!(thread::spawn(move || descend(n)).join().unwrap(), n),
        "sleep" => thread::sleep(Duration::from_secs(n as u64)),
        "spin" => spin(),
        "spin_in_threads" => {
            let threads: Vec<_> = (0..n).map(|_| thread::spawn(spin)).collect();
            threads.into_iter().for_each(|each| each.join().unwrap());
        }
        "flood" => (0..n * 16).for_each(|_| stdout().write_all(&row).unwrap()),
        "chatter" => (0..n * 16).for_each(|_| stderr().write_all(&row).unwrap()),
        "exit" => {
            eprintln!("last words");
            process::exit(n as i32)
        }
        "crash" => panic!("last words"),
        "garble" => stdout().write_all(b"\xff\x1b[2J").unwrap(),
        "shell" => {
            if !process::Command::new("sh").args(["-c", &text]).status().unwrap().success() {
                println!("failed")
            }
        }
        "read" if File::open(&text).is_ok() => println!("allowed"),
        "write" if File::create(&text).is_ok() => println!("allowed"),
        "connect" if TcpStream::connect(("127.0.0.1", n as u16)).is_ok() => println!("allowed"),
        _ => {}
    }
    print!("{}", if mode == "crlf" { "ok\r\n" } else { "ok\n" });
}
