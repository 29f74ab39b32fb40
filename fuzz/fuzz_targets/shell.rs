#![no_main]

mod machine;

use ocdoctor::explain::Explanation;
use ocdoctor::opencode::{Setup, Version};
use ocdoctor::permission::Request;
use ocdoctor::source::Mask;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let host = machine::with(&[("/app/opencode.json", br#"{"permission": {"bash": {"*": "ask", "rm *": "deny"}}}"#)]);
    for setup in Version::ALL.map(|version| Setup::load(&host, version)) {
        for shell in ["bash", "sh", "pwsh", "cmd"] {
            Explanation::new(
                &setup,
                &Mask::new(&setup.sources),
                None,
                Request { tool: "bash", input, shell: Some(shell) },
            );
        }
    }
});
