// Package conformance holds one table of scenarios that every provider must
// pass, judged through the real program. Under the build tag conformance the
// agents are real CLIs; without it, their recordings. See docs/conformance.md.
package conformance
