#pragma once

#include <ctime>

/// In milliseconds, from any start.
inline double read_clock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

/// The CPU time of the calling thread.
inline double cpu_ms() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }
inline double wall_ms() { return read_clock(CLOCK_MONOTONIC); }
