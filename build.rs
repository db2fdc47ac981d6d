fn main() {
    // The embedding macro notices changed files, but not new ones.
    println!("cargo::rerun-if-changed=playground/dist");
}
