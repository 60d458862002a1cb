package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// claimScratch locks the first free one of some numbered directories. Their paths are part of Go's cache
// keys, so a fresh temporary directory would compile everything again.
func claimScratch(generation string) (dir string, release func(), err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", nil, err
	}
	parent := filepath.Join(cache, "goapi-names-dev", "upstream")
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return "", nil, err
	}
	for slot := 0; ; slot++ {
		dir := filepath.Join(parent, fmt.Sprintf("%s-%d", generation, slot))
		lock, err := os.Create(dir + ".lock")
		if err != nil {
			return "", nil, err
		}
		if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
			return dir, func() { lock.Close() }, nil
		}
		lock.Close()
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return "", nil, err
		}
	}
}
