#include "foretick/world/field_text.hpp"

#include "core/signature.hpp"
#include "world/state.hpp"

namespace ft {

std::vector<FieldText> fields_as_text(Actor actor) {
    std::vector<FieldText> fields;
    const detail::ActorRecord* record = detail::living(actor);
    if (record == nullptr) return fields;
    for (const detail::FieldLayout& field : record->layout->fields) {
        if (field.component == 0 || record->header().absent[field.guard]) continue;
        fields.push_back({field.name, to_text(field.format(), record->block.at(field.offset))});
    }
    return fields;
}

}  // namespace ft
