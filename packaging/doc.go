// Package packaging holds the tests of the scripts that make a release.
package packaging
