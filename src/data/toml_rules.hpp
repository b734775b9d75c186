#pragma once

#include "data/toml_fields.hpp"

// Each reads one entry of the table of its kind. Names are checked later, with all files in.

namespace ft::detail::data {

CurveRule read_curve(const Field& entry);
AttributeRule read_attribute(const Field& entry);
EffectRule read_effect(const Field& entry);
AbilityRule read_ability(const Field& entry);
MontageRule read_montage(const Field& entry);

}  // namespace ft::detail::data
