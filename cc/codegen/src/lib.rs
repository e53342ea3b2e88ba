//! Native code generation: IR in, machine instructions out.
