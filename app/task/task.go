// Package task runs delegated tasks. Each has supervisors of its own, which own its processes
// and write its folder, so that it outlives the coordinator. The coordinator's [Runner] follows the folders.
package task
