//! Builds zlib as a .NET library, and runs the C# example against it as its comment says.

use crate::{Result, real};
use rcc_tests::{Cmd, Scratch, repository};

pub fn run() -> Result<()> {
    let (dir, zlib) = (Scratch::new(), real::find("zlib")?);
    for name in ["RoundTrip.cs", "RoundTrip.csproj"] {
        std::fs::copy(repository().join("examples/dotnet").join(name), dir.path(name))?;
    }
    let library = zlib.sources()?.into_iter().filter(|source| !source.ends_with("minigzip.c"));
    let build = Cmd::parse("rcc --target=dotnet -O2 -shared")
        .args(zlib.flags())
        .args(library)
        .arg("-o")
        .arg(dir.path("Zlib.dll"));
    build.dir(zlib.folder()?).run().checked()?;
    let example = dir.command("dotnet run --disable-build-servers --project . --").arg(zlib.folder()?.join("zlib.h"));
    let example = example
        .env("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
        .env("DOTNET_NOLOGO", "1")
        .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    print!("{}", example.timeout(600).run().checked()?.text());
    Ok(())
}
