//! What crosses between C and Rust: errors, panics, text and structs.

use super::types::*;
use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char},
    fmt::Display,
    mem::{MaybeUninit, offset_of},
    panic::{AssertUnwindSafe, catch_unwind},
};

/// Past this, `size` was never set.
const LARGEST_STRUCT: usize = 4096;
const LONGEST_ERROR: usize = 64 << 10;

thread_local! {
    /// It never moves, since C may ask for it before the call whose error it prints.
    static LAST_ERROR: RefCell<Vec<u8>> = RefCell::new(vec![0; LONGEST_ERROR + 1]);
}

pub struct Failure(pub PostfxStatus, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

pub trait WithStatus<T> {
    fn with_status(self, status: PostfxStatus) -> Outcome<T>;
}

impl<T, E: Display> WithStatus<T> for Result<T, E> {
    fn with_status(self, status: PostfxStatus) -> Outcome<T> {
        self.map_err(|error| Failure(status, error.to_string()))
    }
}

/// A struct that starts with its size, and may be all zeros.
pub trait Growing: Copy {
    /// Its size in the first header that had it.
    const FIRST_SIZE: usize = size_of::<Self>();
}

macro_rules! growing {
    ($($name:ident $(until $first_new:ident)?),*) => {$(
        impl Growing for $name {
            $(const FIRST_SIZE: usize = offset_of!($name, $first_new);)?
        }
    )*};
}

growing!(
    PostfxOptions until background,
    PostfxCamera until depth_zero_to_one,
    PostfxGlFrame until stage,
    PostfxPixelFrame until stage,
    PostfxMotion until over,
    PostfxReading, PostfxStats, PostfxVulkan, PostfxVkFrame, PostfxVkWork
);

/// For the errors of a draw.
impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        let status = if error.kind() == crate::ErrorKind::Argument { POSTFX_ERROR_ARGUMENT } else { POSTFX_ERROR_DRAW };
        Self(status, error.to_string())
    }
}

pub fn bad_host(cause: impl Into<String>) -> Failure {
    Failure(POSTFX_ERROR_HOST, cause.into())
}

pub fn bad_argument(cause: impl Into<String>) -> Failure {
    Failure(POSTFX_ERROR_ARGUMENT, cause.into())
}

pub fn null(name: &str) -> Failure {
    bad_argument(format!("`{name}` is null"))
}

/// Makes an error of a panic.
pub fn caught<T>(body: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure(POSTFX_ERROR_INTERNAL, format!("a bug in postfx: {}", cause.unwrap_or("a panic"))))
    })
}

/// Runs the body of an exported function.
pub fn call(body: impl FnOnce() -> Outcome) -> PostfxStatus {
    let Err(Failure(status, message)) = caught(body) else { return POSTFX_OK };
    let message = message.replace('\0', "?");
    let message = c_string(&message[..message.floor_char_boundary(LONGEST_ERROR)]).into_bytes_with_nul();
    _ = LAST_ERROR.try_with(|last| last.borrow_mut()[..message.len()].copy_from_slice(&message));
    status
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr().cast()).unwrap_or(c"".as_ptr())
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// # Safety
/// `pointer` is null, or ends in a zero and outlives `'a`.
pub unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Outcome<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| bad_argument(format!("`{name}` is not UTF-8")))
}

/// # Safety
/// As for [`optional_text`].
pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Outcome<&'a str> {
    unsafe { optional_text(name, pointer) }?.ok_or_else(|| null(name))
}

/// # Safety
/// Unless `length` is 0 or `pointer` null, it leads to that many items, which outlive `'a`.
pub unsafe fn slice<'a, T>(name: &str, pointer: *const T, length: usize) -> Outcome<&'a [T]> {
    match length {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null(name)),
        _ if !pointer.is_aligned() => Err(bad_argument(format!("`{name}` is not aligned"))),
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, length) }),
    }
}

/// # Safety
/// `pointer` is null, or leads to four bytes.
unsafe fn size_of_struct<T: Growing>(name: &str, pointer: *const T) -> Outcome<usize> {
    if pointer.is_null() {
        return Err(null(name));
    }
    let (size, known) = (unsafe { pointer.cast::<u32>().read_unaligned() } as usize, size_of::<T>());
    if size != T::FIRST_SIZE && !(known..=LARGEST_STRUCT).contains(&size) {
        return Err(bad_argument(format!("the `size` of `{name}` is {size}; set it to the struct's size, {known}")));
    }
    Ok(size)
}

/// Copies a struct that starts with its size. What an older header lacks is zero, and one from a newer header is taken if
/// it uses nothing new.
///
/// # Safety
/// `pointer` is null, or leads to as many bytes as its first four say.
pub unsafe fn optional_struct<T: Growing>(name: &str, pointer: *const T) -> Outcome<Option<T>> {
    if pointer.is_null() {
        return Ok(None);
    }
    let given = unsafe { std::slice::from_raw_parts(pointer.cast::<u8>(), size_of_struct(name, pointer)?) };
    let (known, newer) = given.split_at(given.len().min(size_of::<T>()));
    if newer.iter().any(|&byte| byte != 0) {
        return Err(bad_argument(format!("`{name}` uses fields that this version of postfx does not have")));
    }
    let mut copy = MaybeUninit::<T>::zeroed();
    unsafe { copy.as_mut_ptr().cast::<u8>().copy_from(known.as_ptr(), known.len()) };
    Ok(Some(unsafe { copy.assume_init() }))
}

/// # Safety
/// As for [`optional_struct`].
pub unsafe fn required_struct<T: Growing>(name: &str, pointer: *const T) -> Outcome<T> {
    unsafe { optional_struct(name, pointer) }?.ok_or_else(|| null(name))
}

/// Where a struct is to be handed over. But for its size, it holds zeros until then.
pub struct StructOut<T>(*mut T, usize);

impl<T: Growing> StructOut<T> {
    /// # Safety
    /// As for [`optional_struct`], and it can be written for as long as this lives.
    pub unsafe fn new(name: &str, pointer: *mut T) -> Outcome<Self> {
        let size = unsafe { size_of_struct(name, pointer) }?;
        unsafe { pointer.cast::<u8>().add(4).write_bytes(0, size - 4) };
        Ok(Self(pointer, size))
    }

    pub fn set(self, value: T) {
        let length = self.1.min(size_of::<T>()) - 4;
        // SAFETY: see `new`.
        unsafe { self.0.cast::<u8>().add(4).copy_from((&raw const value).cast::<u8>().add(4), length) };
    }
}

/// Where a string is to be handed over. It holds null until then.
pub struct TextOut<'a>(Option<&'a mut *mut c_char>);

impl TextOut<'_> {
    /// # Safety
    /// `pointer` is null or can be written.
    pub unsafe fn new(pointer: *mut *mut c_char) -> Self {
        Self(unsafe { pointer.as_mut() }.map(|place| {
            *place = std::ptr::null_mut();
            place
        }))
    }

    /// # Safety
    /// As for [`new`](Self::new).
    pub unsafe fn required(name: &str, pointer: *mut *mut c_char) -> Outcome<Self> {
        if pointer.is_null() { Err(null(name)) } else { Ok(unsafe { Self::new(pointer) }) }
    }

    pub fn set(self, text: &str) {
        self.0.into_iter().for_each(|place| *place = c_string(text).into_raw());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(call(|| panic!("out of {}", std::hint::black_box("luck"))), POSTFX_ERROR_INTERNAL);
        assert_eq!(unsafe { CStr::from_ptr(last_error()) }, c"a bug in postfx: out of luck");
    }
}
