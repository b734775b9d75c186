#include "session/join_data.hpp"

#include <fmt/format.h>

#include "foretick/session/builders.hpp"

namespace ft::detail {

Result<Buffer> prepare_contexts(const Catalog& catalog) {
    BitWriter out;
    for (const ContextInfo& context : catalog.description.contexts) {
        const Result<> prepared = context.prepare ? context.prepare(context.object()) : Result<>{};
        if (!prepared) return failure(ErrorCode::bad_description, prepared.error().message);
        if (context.write) context.write(context.object(), out);
        if (out.bytes().size() <= max_join_data_bytes) continue;
        return failure(
            ErrorCode::over_limit,
            fmt::format(
                "a joining client would be sent {} bytes of rules and other data; the limit is {}",
                out.bytes().size(), max_join_data_bytes));
    }
    return Buffer(out.bytes().begin(), out.bytes().end());
}

bool read_join_data(const Catalog& catalog, Bytes bytes, std::vector<Buffer>& parts) {
    BitReader in(bytes);
    for (const ContextInfo& context : catalog.description.contexts) {
        BitReader part = in;
        if (context.read) context.read(context.object(), in);
        const std::size_t bits = part.bits_left() - in.bits_left();
        Buffer& copy = parts.emplace_back(bits / 8);
        part.read_bytes(copy);
        if (bits % 8 != 0) copy.push_back(static_cast<std::uint8_t>(part.read(bits % 8)));
    }
    return in.ok();
}

}  // namespace ft::detail
