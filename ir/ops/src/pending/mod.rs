pub mod compiler;
pub mod generator;
pub mod interpreter;
pub mod reducer;
