//! Which files are programs, why one cannot be run, and how one ended.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::{self, Path, PathBuf};
use std::process::Child;

use windows_sys::Win32::Foundation::{
    DBG_TERMINATE_PROCESS, ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH,
    STATUS_ACCESS_VIOLATION, STATUS_CONTROL_C_EXIT, STATUS_DLL_NOT_FOUND, STATUS_STACK_OVERFLOW,
    WAIT_OBJECT_0,
};
use windows_sys::Win32::System::Threading::{GetExitCodeProcess, WaitForSingleObject};

use crate::os::Exit;

/// What `error`, from starting a program, means and what to do about it.
pub fn explain_failure(error: &io::Error) -> String {
    match error.raw_os_error().map(i32::cast_unsigned) {
        Some(ERROR_BAD_EXE_FORMAT | ERROR_EXE_MACHINE_TYPE_MISMATCH) => {
            "it is not a program for Windows; if it is a script, put its interpreter first in \
             `command`"
                .into()
        }
        _ => error.to_string(),
    }
}

/// The program that `path` names. Its extension, such as `.exe` or `.bat`, may be left out.
pub fn program_at(path: &Path) -> Option<PathBuf> {
    let program = which::which_global(path::absolute(path).ok()?).ok();
    program.or_else(|| path.is_file().then(|| path.into()))
}

/// Whether `file` is named as a program.
pub fn is_executable(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    file.is_file()
        && ["exe", "bat", "cmd", "ps1"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Always `None`, because Windows takes either line end.
pub fn line_end_problem(_file: &Path, _is_run_directly: bool) -> Option<&'static str> {
    None
}

/// How `child` ended, if it has.
pub fn exit_of(child: &Child) -> Option<Exit> {
    let process = child.as_raw_handle();
    let mut code = 0;
    // SAFETY: the handle is open, and the second call only writes the code.
    let has_ended = unsafe {
        WaitForSingleObject(process, 0) == WAIT_OBJECT_0
            && GetExitCodeProcess(process, &mut code) != 0
    };
    let status = has_ended.then_some(code.cast_signed())?;
    let description = match status {
        STATUS_ACCESS_VIOLATION => "crashed with an access violation".into(),
        STATUS_STACK_OVERFLOW => "crashed with a stack overflow".into(),
        STATUS_DLL_NOT_FOUND => "could not start, because a DLL that it needs is missing".into(),
        ..-0xffff => format!("exited with status {code:#X}"),
        _ => format!("exited with status {status}"),
    };
    // These are the statuses of Ctrl-Break or a closed console, and of signing out.
    let was_asked_to_stop = [STATUS_CONTROL_C_EXIT, DBG_TERMINATE_PROCESS].contains(&status);
    Some(Exit { description, was_asked_to_stop })
}
