fn main() {
    let mut build = cc::Build::new();
    build.cuda(true).file("../answer.cu");
    if cfg!(feature = "shared") {
        build.cudart("shared");
    }
    build.compile("answer");
}
