//! The libFuzzer program. `FUZZ_TARGET` names the target, and `FUZZ_FINDINGS` the folder for inputs
//! that panic.
#![no_main]

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, panic};

use libfuzzer_sys::{Corpus, fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
use planground_fuzz::mutate::{Random, mutate};

/// An input that takes longer than this is not kept. It may be valid, with a large `count` for
/// example, but every input that is derived from it would be slow too.
const SLOW: Duration = Duration::from_secs(1);

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    env::var("FUZZ_TARGET")
        .ok()
        .and_then(|name| planground_fuzz::target(&name))
        .expect("FUZZ_TARGET names a target")
});

/// The input that is being run, so that the panic hook can save it.
static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Saves the shortest input for each line of code that panics. The run goes on afterwards, so that
/// one bug does not hide the next.
fn keep_finding(panic: &panic::PanicHookInfo<'_>) {
    let location = match panic.location() {
        Some(location) => format!("{}-{}", location.file(), location.line()),
        None => String::new(),
    };
    let name = location.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
    let path = PathBuf::from(env::var_os("FUZZ_FINDINGS").unwrap_or_default())
        .join(format!("panic-{name}"));

    let input = INPUT
        .lock()
        .expect("nothing panics while it holds the input");
    if fs::metadata(&path).map_or(true, |known| known.len() > input.len() as u64) {
        eprintln!("{panic}");
        fs::write(path, &*input).expect("the folder for findings can be written");
    }
}

fuzz_target!(
    init: {
        LazyLock::force(&TARGET);
        panic::set_hook(Box::new(keep_finding));
    },
    |input: &[u8]| -> Corpus {
        input.clone_into(&mut INPUT.lock().expect("nothing panics while it holds the input"));
        let started = Instant::now();
        let passed = panic::catch_unwind(|| TARGET(input)).is_ok();
        if passed && started.elapsed() < SLOW { Corpus::Keep } else { Corpus::Reject }
    }
);

/// Copies a mutated input into libFuzzer's buffer, and returns its length if it fits.
fn write(mutated: Option<Vec<u8>>, out: &mut [u8]) -> Option<usize> {
    let mutated = mutated?;
    out.get_mut(..mutated.len())?.copy_from_slice(&mutated);
    Some(mutated.len())
}

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    // One mutation in three is left to libFuzzer, as is any that fails here.
    let mut random = Random(seed.into());
    let mutated = (random.below(3) > 0)
        .then(|| mutate(&data[..size], &data[..size], &mut random))
        .flatten();
    write(mutated, &mut data[..max_size]).unwrap_or_else(|| fuzzer_mutate(data, size, max_size))
});

fuzz_crossover!(|input: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
    write(mutate(input, donor, &mut Random(seed.into())), out).unwrap_or(0)
});
