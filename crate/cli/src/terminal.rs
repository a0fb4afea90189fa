//! Standard output and standard error: colour only on a terminal, and no complaint about a closed
//! pipe.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use planground_report::{Styled, Tone};
use serde::Serialize;

/// Results go to standard output, and remarks to standard error.
pub struct Terminal {
    /// Whether results are wanted as JSON.
    pub json: bool,
    colour_out: bool,
    colour_error: bool,
    /// After the first fault, the rest is dropped. The command still finishes, so that its exit
    /// status is its own.
    out: RefCell<io::Result<BufWriter<StdoutLock<'static>>>>,
}

impl Terminal {
    pub fn new(json: bool, no_color: bool) -> Self {
        let wanted = |choice| !no_color && choice != ColorChoice::Never;
        Self {
            json,
            // These also switch a Windows console to ANSI codes.
            colour_out: wanted(AutoStream::auto(io::stdout()).current_choice()),
            colour_error: wanted(AutoStream::auto(io::stderr()).current_choice()),
            out: RefCell::new(Ok(BufWriter::with_capacity(1 << 16, io::stdout().lock()))),
        }
    }

    pub fn print(&self, text: &Styled) {
        self.write(|out| paint(out, text, self.colour_out));
    }

    /// A line for programs, exactly as it is.
    pub fn print_line(&self, line: impl Display) {
        self.write(|out| writeln!(out, "{line}"));
    }

    pub fn print_json(&self, value: &impl Serialize) {
        self.write(|out| {
            serde_json::to_writer(&mut *out, value)?;
            writeln!(out)
        });
    }

    pub fn remark(&self, text: &Styled) {
        self.write(Write::flush);
        // With standard error gone, there is nobody left to tell.
        let _ = paint(
            &mut BufWriter::new(io::stderr().lock()),
            text,
            self.colour_error,
        );
    }

    /// The fault that lost some output, unless the reader simply had enough.
    pub fn finish(&self) -> io::Result<()> {
        self.write(Write::flush);
        match self.out.replace(Err(ErrorKind::BrokenPipe.into())) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
            _ => Ok(()),
        }
    }

    fn write(&self, writing: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> io::Result<()>) {
        let mut out = self.out.borrow_mut();
        if let Ok(Err(error)) = out.as_mut().map(writing) {
            *out = Err(error);
        }
    }
}

fn paint(out: &mut impl Write, text: &Styled, colour: bool) -> io::Result<()> {
    if !colour {
        return out.write_all(text.as_str().as_bytes());
    }
    text.parts().try_for_each(|(tone, part)| {
        let style = match tone {
            Tone::Plain => Style::new(),
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Caution => AnsiColor::Yellow.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
        };
        write!(out, "{style}{part}{style:#}")
    })
}
