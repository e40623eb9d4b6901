//! Copies up, across and down on the per-thread stream, with an event in thread-local storage.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::{ptr, thread};

type Handle = *mut c_void;

const STREAM_PER_THREAD: Handle = 2 as Handle;
const HOST_TO_DEVICE: c_int = 1;
const DEVICE_TO_HOST: c_int = 2;
const DISABLE_TIMING: c_uint = 2;
const UNLOADING: c_int = 4;
const SIZE: usize = 16 << 20;

#[link(name = "cudart")]
extern "C" {
    fn cudaGetDeviceCount(count: *mut c_int) -> c_int;
    fn cudaSetDevice(device: c_int) -> c_int;
    fn cudaMalloc(memory: *mut Handle, size: usize) -> c_int;
    fn cudaFree(memory: Handle) -> c_int;
    fn cudaMemcpyAsync(to: Handle, from: Handle, size: usize, kind: c_int, stream: Handle)
        -> c_int;
    fn cudaMemcpyPeerAsync(
        to: Handle,
        to_device: c_int,
        from: Handle,
        from_device: c_int,
        size: usize,
        stream: Handle,
    ) -> c_int;
    fn cudaEventCreateWithFlags(event: *mut Handle, flags: c_uint) -> c_int;
    fn cudaEventRecord(event: Handle, stream: Handle) -> c_int;
    fn cudaEventSynchronize(event: Handle) -> c_int;
    fn cudaEventDestroy(event: Handle) -> c_int;
}

extern "C" {
    fn dlsym(library: Handle, name: *const c_char) -> Handle;
}

struct Event(Handle);

impl Event {
    fn new() -> Self {
        let mut event = ptr::null_mut();
        assert_eq!(
            unsafe { cudaEventCreateWithFlags(&mut event, DISABLE_TIMING) },
            0
        );
        Event(event)
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        assert!([0, UNLOADING].contains(&unsafe { cudaEventDestroy(self.0) }));
    }
}

thread_local!(static DONE: Event = Event::new());

unsafe fn allocate_on(device: c_int) -> Handle {
    let mut memory = ptr::null_mut();
    assert_eq!(cudaSetDevice(device), 0);
    assert_eq!(cudaMalloc(&mut memory, SIZE), 0);
    memory
}

unsafe fn round_trip(seed: usize) {
    let mut count = 0;
    assert_eq!(cudaGetDeviceCount(&mut count), 0);
    let far = allocate_on(count - 1);
    let near = allocate_on(0);
    let mut sent: Vec<u8> = (0..SIZE).map(|i| ((i + seed) % 251) as u8).collect();
    let mut received = vec![0u8; SIZE];
    let (source, target) = (sent.as_mut_ptr().cast(), received.as_mut_ptr().cast());
    let stream = STREAM_PER_THREAD;
    assert_eq!(
        cudaMemcpyAsync(near, source, SIZE, HOST_TO_DEVICE, stream),
        0
    );
    assert_eq!(
        cudaMemcpyPeerAsync(far, count - 1, near, 0, SIZE, stream),
        0
    );
    assert_eq!(
        cudaMemcpyAsync(target, far, SIZE, DEVICE_TO_HOST, stream),
        0
    );
    DONE.with(|done| {
        assert_eq!(cudaEventRecord(done.0, stream), 0);
        assert_eq!(cudaEventSynchronize(done.0), 0);
    });
    assert!(sent == received);
    assert_eq!(cudaFree(near) + cudaFree(far), 0);
}

fn main() {
    let extension = unsafe { dlsym(ptr::null_mut(), b"cudartLiteGetCounter\0".as_ptr().cast()) };
    let runtime = if extension.is_null() {
        "vendor"
    } else {
        "lite"
    };
    assert_eq!(std::env::var("EXPECT_RUNTIME").unwrap(), runtime);
    thread::scope(|scope| {
        for seed in 1..4 {
            scope.spawn(move || unsafe { round_trip(seed) });
        }
    });
    unsafe { round_trip(0) };
    println!("4 round trips");
}
