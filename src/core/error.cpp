#include "foretick/core/error.hpp"

#include <cstdio>
#include <cstdlib>

namespace ft::detail {

void panic(std::string_view what) {
    (void)std::fprintf(stderr, "foretick: %.*s\n", static_cast<int>(what.size()), what.data());
    std::abort();
}

}  // namespace ft::detail
