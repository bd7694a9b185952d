//! The process's ROS arguments, as rcl reads them.
//!
//! r2r keeps its own reading private. It also panics on a bad parameter file, and silently skips a section
//! with a wildcard, which would leave a robot running with no clearance.
#![expect(unsafe_code, reason = "this is the one module that calls rcl directly")]

use std::ffi::{CStr, CString, c_char};
use std::ptr::{null, null_mut};

use anyhow::{Result, anyhow, bail};
use r2r_rcl as rcl;
use serde_json::Value;

unsafe extern "C" {
    // From rcl/remap.h, which r2r does not bind.
    fn rcl_remap_topic_name(
        local_arguments: *const rcl::rcl_arguments_t,
        global_arguments: *const rcl::rcl_arguments_t,
        topic_name: *const c_char,
        node_name: *const c_char,
        node_namespace: *const c_char,
        allocator: rcl::rcl_allocator_t,
        output_name: *mut *mut c_char,
    ) -> rcl::rcl_ret_t;
    // From rcl/logging.h and rcutils/logging.h.
    fn rcl_logging_rosout_enabled() -> bool;
    fn rcutils_logging_logger_is_enabled_for(name: *const c_char, severity: i32) -> bool;
}

/// Whether `--disable-rosout-logs` was left out. It takes a ROS context to have been made.
pub fn is_rosout_enabled() -> bool {
    // SAFETY: it only reads a flag.
    unsafe { rcl_logging_rosout_enabled() }
}

/// Whether `--log-level` lets a logger's lines of this level through.
pub fn is_logged(logger: &str, level: u8) -> bool {
    let name = CString::new(logger).unwrap_or_default();
    // SAFETY: the name is a C string that outlives the call.
    unsafe { rcutils_logging_logger_is_enabled_for(name.as_ptr(), level.into()) }
}

/// The parameters on the command line and in files.
#[derive(Default)]
pub struct Given {
    pub node: String,
    /// Those for this node, in an order in which later ones win.
    pub ours: Vec<(String, Value)>,
    /// Whether there was a file, or a parameter for another node.
    pub has_others: bool,
}

/// Parsed once and kept until the process ends, so never freed.
pub struct Arguments(rcl::rcl_arguments_t);

impl Arguments {
    pub fn parse() -> Result<Self> {
        let words = std::env::args_os().map(|word| {
            let word = word.into_string().map_err(|word| anyhow!("the argument {} is not UTF-8", word.display()))?;
            Ok(CString::new(word)?)
        });
        let words = words.collect::<Result<Vec<_>>>()?;
        let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).collect();
        // SAFETY: the pointers are to C strings that outlive the call, and rcl's error text ends in a NUL.
        unsafe {
            let mut parsed = rcl::rcl_get_zero_initialized_arguments();
            let allocator = rcl::rcutils_get_default_allocator();
            if rcl::rcl_parse_arguments(pointers.len() as i32, pointers.as_ptr(), allocator, &raw mut parsed) != 0 {
                bail!("{}", without_source_locations(&text(rcl::rcutils_get_error_string().str_.as_ptr())));
            }
            Ok(Self(parsed))
        }
    }

    pub fn parameters_for(&self, full_name: &str) -> Given {
        let mut found = Given { node: full_name.to_owned(), ..Given::default() };
        // SAFETY: rcl hands over a copy whose arrays have the lengths stated, which is freed after its last use.
        unsafe {
            let mut copy = null_mut();
            rcl::rcl_arguments_get_param_overrides(&raw const self.0, &raw mut copy);
            let Some(sections) = copy.as_ref() else { return found };
            for section in (0..sections.num_nodes).filter(|&n| applies(&text(*sections.node_names.add(n)), full_name)) {
                let section = &*sections.params.add(section);
                let parameter = |n| (text(*section.parameter_names.add(n)), value(&*section.parameter_values.add(n)));
                found.ours.extend((0..section.num_params).map(parameter));
            }
            found.has_others = rcl::rcl_arguments_get_param_files_count(&raw const self.0) > 0
                || (0..sections.num_nodes).any(|n| !applies(&text(*sections.node_names.add(n)), full_name));
            rcl::rcl_yaml_node_struct_fini(copy);
        }
        found
    }

    /// The full name of a relative topic, after remapping.
    pub fn resolve(&self, topic: &str, node: &str, namespace: &str) -> String {
        let expanded = format!("{}/{topic}", namespace.trim_end_matches('/'));
        let [topic, node, namespace] = [&*expanded, node, namespace].map(|name| CString::new(name).unwrap_or_default());
        // SAFETY: the names are C strings. rcl leaves the output null, or a C string from this allocator.
        unsafe {
            let (mut output, allocator) = (null_mut(), rcl::rcutils_get_default_allocator);
            let (topic, node, namespace) = (topic.as_ptr(), node.as_ptr(), namespace.as_ptr());
            rcl_remap_topic_name(null(), &raw const self.0, topic, node, namespace, allocator(), &raw mut output);
            let Some(free) = allocator().deallocate.filter(|_| !output.is_null()) else { return expanded };
            let remapped = text(output);
            free(output.cast(), allocator().state);
            remapped
        }
    }
}

/// # Safety
/// `pointer` must be to a C string.
unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}

/// Null for a list, or a number that is not finite: no parameter takes either.
///
/// # Safety
/// Each pointer in `variant` must be null or valid.
unsafe fn value(variant: &rcl::rcl_variant_t) -> Value {
    // SAFETY: the caller's promise.
    unsafe {
        None.or(variant.bool_value.as_ref().map(|&value| value.into()))
            .or(variant.integer_value.as_ref().map(|&value| value.into()))
            .or(variant.double_value.as_ref().map(|&value| value.into()))
            .or((!variant.string_value.is_null()).then(|| text(variant.string_value).into()))
            .unwrap_or_default()
    }
}

/// Whether a parameter file's section is for this node. `*` is any one name and `**` any number of them. A bare
/// name applies in any namespace, as it does under r2r.
fn applies(section: &str, full_name: &str) -> bool {
    fn matches(pattern: &[&str], names: &[&str]) -> bool {
        match (pattern, names) {
            (["**", rest @ ..], _) => (0..=names.len()).any(|skipped| matches(rest, &names[skipped..])),
            ([wanted, rest @ ..], [name, more @ ..]) => (*wanted == "*" || wanted == name) && matches(rest, more),
            _ => pattern.is_empty() && names.is_empty(),
        }
    }
    let [pattern, names] =
        [section, full_name].map(|path| path.split('/').filter(|name| !name.is_empty()).collect::<Vec<_>>());
    matches(&pattern, &names) || names.last() == Some(&section)
}

/// rcl ends each part of an error with the place in its source, which means nothing to a user.
fn without_source_locations(error: &str) -> String {
    error.split(", at ").next().unwrap_or(error).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn sections_apply_by_name_and_wildcard() {
    for section in ["/**", "/**/shortcut", "shortcut", "/a/b/shortcut", "a/b/shortcut", "/a/*/shortcut", "/a/**"] {
        assert!(applies(section, "/a/b/shortcut"), "{section}");
    }
    for section in ["/shortcut", "/*/shortcut", "/**/lawn_sim", "/a/b", "/c/**"] {
        assert!(!applies(section, "/a/b/shortcut"), "{section}");
    }
    assert!(applies("/**/shortcut", "/shortcut"));
}
