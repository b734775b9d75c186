#include <gmock/gmock.h>

#include <initializer_list>
#include <utility>

#include "data/loading.hpp"

namespace ft::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

void expect_all(std::initializer_list<std::string_view> forms, std::string_view expected) {
    for (const std::string_view form : forms) EXPECT_EQ(read(form), expected) << form;
}

/// Each file with the start of its first error.
void expect_errors(std::initializer_list<std::pair<std::string_view, std::string>> cases) {
    for (const auto& [form, error] : cases) EXPECT_THAT(read(form), StartsWith(error)) << form;
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

constexpr std::string_view two_curves = "Fire[0:6 1.5:-9.25] Ice[0:1200 1.5:0.5]";

TEST(CurveTable, ReadsTheSameWithAnySeparatorQuotesAndNumberFormat) {
    expect_all(
        {"---,0,1.5\nFire,6,-9.25\nIce,1200,0.5\n",
         "---,0.000000,1.500000\r\nFire,6.000000,-9.250000\r\nIce,1200.000000,0.500000",
         "---;0;1.5\rFire;6;-9.25\rIce;1200;.5\r", "---;0;1,5\nFire;6;-9,25\nIce;1.200;0,5\n",
         "---;0;1,5\nFire;6;\u22129,25\nIce;1\u00A0200,00;0,5\n",
         "---;0;1.5\nFire;+6;(9.25)\nIce;1'200;0.5\n",
         "---\t0\t1,5\nFire\t6\t-9,25\nIce\t1,2E+03\t5e-1\n",
         "---|0|1.5\nFire|6|-9.25\nIce|1200|0.5\n",
         "---,0,\"1,5\"\nFire,6,\"-9,25\"\nIce,1200,\"0,5\"\n",
         "---,0,1.5\nFire,6,-9.25\nIce,\"1,200\",0.5\n",
         "\"---\",\"0\",\"1.5\"\n\"Fire\", \"6\" ,\"-9.25\"\n\" Ice \",\"1200\",\"0.5\"\n",
         "---,\t0,\t1.5\n Fire\u00A0,\t6,\t-9.25 \nIce,\t1200,\t0.5\n",
         "\xEF\xBB\xBFsep=;\n---;0;1,5\nFire;6;-9,25\nIce;1200;0,5\n"},
        two_curves);
}

TEST(CurveTable, ReadsTheSameWhateverSurroundsIt) {
    for (const std::string_view top :
         {"", "\n \n,,\n", "Damage by level\n", "Damage,,\n,,\n", "\"Fire\" and ice\n", "[Draft]\n",
          "Damage; final\n", "Damage, final\n\n", "# Exported: May 5, 2024\n# By: me\n",
          "Damage = base x level\n", "2024\n"}) {
        for (const std::string_view corner :
             {"---", "", "Name", "Level", "#", "7", "Tag", "x=1", "\"a,\nb\""})
            EXPECT_EQ(read(fmt::format("{}{},0,1.5\nFire,6,-9.25\nIce,1200,0.5\n", top, corner)),
                      two_curves)
                << top << corner;
    }
    expect_all({",,,,\n,Level,0,,1.5,\n\n,Fire,6,,-9.25,\n,,,,\n,Ice,1200,,0.5,\n,,,,\n\n",
                "Damage, final\nLevel;0;1,5\nFire;6;-9,25\nIce;1200;0,5\n",
                "Version,3\n---,0,1.5\nFire,6,-9.25\nIce,1200,0.5\n",
                "Level,0,1.5,Notes\nFire,6,-9.25,hot\nIce,1200,0.5,\n",
                "1.5,0,Level\n-9.25,6,Fire\n0.5,1200,Ice\n"},
               two_curves);
}

TEST(CurveTable, WhatIsLeftOutOrDoubtfulGetsAWarning) {
    EXPECT_THAT(warnings_of("Version,3\n---,1,2\nA,1,2"), StartsWith("1: this row is left out"));
    EXPECT_THAT(warnings_of("---,1,Notes\nA,1,hot"), StartsWith("1: the column 'Notes' is no key"));
    EXPECT_THAT(warnings_of("---,1\nA,1,hot"), StartsWith("2: 'hot' is under no key"));
    EXPECT_THAT(warnings_of("---,1,2\n"), StartsWith("1: the table has a header and no rows"));
    EXPECT_THAT(warnings_of("Fire.Hit,6,9\nIce.Hit,1,2"), HasSubstr("the header is missing"));
    EXPECT_THAT(warnings_of("---,1\nA,1\nB,2\nTotal,3"),
                StartsWith("4: 'Total' is read as a curve"));
    EXPECT_EQ(warnings_of("Title\n---,1,2\nA,1.125,2\n"), "");
}

TEST(CurveTable, OneColumnUnderAWordIsAConstant) {
    expect_all(
        {"Name,Value\nA,1.5\nB,2\n", ",Value\nA,1.5\nB,2\n", "Title\nTag;Cost\nA;1,5\nB;2\n",
         "Info;0\nA;1,5\nB;2", R"([{"Name": "A", "Value": 1.5}, {"Name": "B", "Value": 2}])"},
        "A[0:1.5] B[0:2]");
}

TEST(CurveTable, NamesMayBeInAnyScriptOrNumbers) {
    EXPECT_EQ(read("名前,1\n火.ダメージ,2\nÉpée,3\n🔥,4\n12,5"),
              "火.ダメージ[1:2] Épée[1:3] 🔥[1:4] 12[1:5]");
    EXPECT_EQ(read("Nom;1\r\n\xC9p\xE9\x65;3\r\n"), "Épée[1:3]");
}

TEST(CurveTable, JsonRowsHaveKeysOfTheirOwnInAnyOrder) {
    expect_all(
        {R"([{"Name": "Fire", "0": 6, "1.5": -9.25}, {"Name": "Ice", "0": 1200, "1.5": 0.5}])",
         R"(// Exported
                   [{"1.500": "-9.25", "0.0": 6, "name": "Fire"}, {}, {"NAME ": "Ic\u0065", "0": 1.2e3, "1.5": 0.5}])"},
        two_curves);
    EXPECT_EQ(read(R"([{"Name": "A", "1": 1.125}, {"Name": "B", "2": 3, "-4": 5}])"),
              "A[1:1.125] B[-4:5 2:3]");
}

TEST(CurveTable, APrefixPutsItsCurvesInAGroup) {
    EXPECT_EQ(read("---,1\nSet.Mana,5", {.defaults_group = "Orc", .prefix = "Orc"}),
              "Orc.Set.Mana[1:5] Set.Mana=5");
}

TEST(CurveTable, TheImportChoosesTheInterpolation) {
    const auto between = [](Interpolation interpolation) {
        return load("---,0,2,4\nA,0,2,10", {.interpolation = interpolation})
            .rules.curves.at(0)
            .at(3);
    };
    EXPECT_EQ(between(Interpolation::constant), 2);
    EXPECT_EQ(between(Interpolation::linear), 6);
    EXPECT_NE(between(Interpolation::cubic), 6);
}

TEST(CurveTable, AnAmbiguousTableIsRefusedWithLineAndCause) {
    expect_errors({
        {"---,1,2,3\nA,1,2,3\n\nB,1,2\n", "4: 'B' has fewer values than there are keys: 2 for 3"},
        {"---,1,2,3\nA,1,,3\n",
         "2: 'A' has fewer values than there are keys: 2 for 3, with none under '2'"},
        {"Level,1,2\nA,1,5,2\nB,3,5,4\n", "2: 'A' has more values than there are keys"},
        {"Name,Value\nA,1,5\nB,2,5\n", "2: 'A' has more values than there are keys"},
        {"---,1,,2\nA,1,5,\n", "2: 'A' has a value under no key"},
        {",1,2\n,5,6\n", "2: the row has no name"},
        {"---,1,1.0\nA,1,2\n", "1: the key 1 is there twice"},
        {"---,1,2x\nA,1,2\n", "1: the key '2x' is not a number"},
        {"---,1,2\nA,1,2\n,3,4\n", "3: the row has no name"},
        {"---,1\n\"A,1\n\"B\",2\n", "2: a quote opens here"},
        {"Name,Low,High\nA,1,2\nB,3,4\n", "1: this is no rule file, list of tags or table"},
        {"", "0: the file is empty"},
        {"[{\"Name\": \"A\",\n\"1\": 2,\n\"1\": 3}]", "3: the row has two members named '1'"},
        {"[{\"Name\": \"A\", \"1\": 2, \"1.0\": 3}]", "1: the key 1 is there twice"},
        {"[{\"Name\": \"A\",\n\"1\": null\n}]", "2: '' in column '1' is not a number"},
        {"[{\"Name\": \"A\", \"1\": [2]}]", "1: '[...]' in column '1' is not a number"},
        {"[{\"Name\": \"A\", \"1\": 2},\n{\"1\": 2}]", "2: the row has no name"},
        {"[{\"Name\": \"A\", \"1\": 2},\n{\"Name\": \"B\"}]", "2: 'B' has no keys"},
        {"[{\"Name\": \"A\", \"1\": 2},\n]", "2: this is not valid JSON: unexpected ']'"},
        {"{\"Name\": \"A\", \"1\": 2}", "1: a JSON table is an array of objects"},
    });
    EXPECT_THAT(read("---,1\nFire,1\nIce,2\nFIRE,3\n"),
                testing::AllOf(StartsWith("4: "), HasSubstr("FIRE")));
}

TEST(CurveTable, EveryBadCellIsReported) {
    for (const std::string_view cell :
         {"n/a", "NaN", "inf", "#DIV/0!", "5%", "1.2.3", "0x10", "1e999", "(-5)", "5-", "--5",
          "12 34", "1,23,4", "01. Mai", "."})
        EXPECT_THAT(read(fmt::format("---;1\nA;{}\nB;1\n", cell)),
                    testing::EndsWith("is not a number\n"))
            << cell;
    EXPECT_EQ(read("---,1,2\nA,\x1B[0m,1\n\"B\",2,1e39\n"),
              "2: '\\x1b[0m' in column '1' is not a number\n"
              "3: '1e39' in column '2' is too large\n");
}

TEST(TableNumbers, AMarkBeforeThreeDigitsIsSettledByTheTableOrRefused) {
    EXPECT_EQ(read("---,1\nA,1.125"), "A[1:1.125]");
    EXPECT_EQ(read("---;1;2\nA;1.125;0.5"), "A[1:1.125 2:0.5]");
    EXPECT_EQ(read("---;1;2\nA;1.125;0,5"), "A[1:1125 2:0.5]");
    EXPECT_EQ(read("---;1;2\nA;1,125;0,125"), "A[1:1.125 2:0.125]");
    EXPECT_EQ(read("---;1\nA;1,125"), "A[1:1.125]");
    EXPECT_THAT(warnings_of("---;1\nA;1,125"),
                StartsWith("2: '1,125' is read as 1.125 and not as 1125"));
    EXPECT_THAT(warnings_of("---;1;2\nA;1.125;0,5"), StartsWith("2: '1.125' is read as 1125"));
    expect_errors({{"---;1\nA;1.125", "2: '1.125' could be 1.125 or 1125"},
                   {"---,1\nA,\"1,125\"", "2: '1,125' could be 1125 or 1.125"},
                   {"---\t1\nA\t1,125", "2: '1,125' could be"},
                   {"---;1;2;3\nA;1,125;0,5;0.5", "2: '1,125' could be"},
                   {R"([{"Name": "A", "1": "1,125"}])", "1: '1,125' could be"}});
}

TEST(TableNumbers, TheImportMayStateTheDecimalMark) {
    EXPECT_EQ(read("---;1\nA;1.125", {.decimal = DecimalMark::point}), "A[1:1.125]");
    EXPECT_EQ(read("---;1\nA;1.125", {.decimal = DecimalMark::comma}), "A[1:1125]");
    EXPECT_THAT(read("---;1\nA;1.5", {.decimal = DecimalMark::comma}),
                HasSubstr("not a number with a decimal comma"));
    EXPECT_EQ(read(R"([{"Name": "A", "1": 1.125}])", {.decimal = DecimalMark::comma}),
              "A[1:1.125]");
}

TEST(TagTable, ReadsTheSameInEveryForm) {
    expect_all(
        {"---,Tag,DevComment\nRow,\"A.B\",\"Say \"\"hi\"\",\nthen go\"\nRow,C,\n",
         "Tags, v2\n;TAG ;Dev Comment\n0;A.B;one, two, three, four\n1; C ;five, six, seven\n",
         "DevComment,Tag,Name\nx; y,A.B,0\n,C,1\n,None,2\n", "Tag\nA.B\nC\n",
         R"([{"Name": "0", "Tag": "A.B", "DevComment": ""}, {"Name": "0", "tag": "C", "More": {"Tag": [1]}}])"},
        "A.B C");
    EXPECT_EQ(warnings_of("---,Tag,DevComment\n0,,lost\n"),
              "2: the row has no tag, and is ignored\n");
    expect_errors({{"---,DevComment\n0,x\n", "1: the tag table has no column Tag"},
                   {"---,Tag,tag\n0,A,B\n", "1: two columns are named Tag"}});
}

constexpr std::string_view attributes =
    "---,BaseValue,MinValue,MaxValue,DerivedAttributeInfo,bCanStack\n"
    "Set.Health,\"100.500000\",\"0.000000\",\"150.000000\",\"\",\"False\"\n";

TEST(AttributeTable, ReadsTheSameInEveryForm) {
    for (
        const std::string_view form : std::initializer_list<std::string_view>{
            attributes, "Heroes;v2\n\n;base value;MIN_VALUE;maxvalue\nSet.Health;100,5;0;150\n",
            "Notes,MaxValue,MinValue,BaseValue,Row\nok,150,0,100.5,Set.Health,\n",
            R"([{"Name": "Set.Health", "BaseValue": 100.5, "MinValue": 0, "MaxValue": "150", "bCanStack": false}])"}) {
        const LoadedRules loaded = load(form);
        ASSERT_EQ(summary_of(loaded), "Set.Health=100.5") << form;
        EXPECT_EQ(loaded.unenforced_bounds.at(0).min, 0) << form;
        EXPECT_EQ(loaded.unenforced_bounds.at(0).max, 150) << form;
    }
}

TEST(AttributeTable, BoundsAreEnforcedOnlyIfTheImportSaysSo) {
    const AttributeRule loose = load(attributes).rules.attributes.at(0);
    EXPECT_FALSE(loose.min || loose.max);
    const AttributeRule bounded = load(attributes, {.enforce_bounds = true}).rules.attributes.at(0);
    EXPECT_EQ(bounded.min.value_or(-1).post, 0);
    EXPECT_EQ(bounded.max.value_or(-1).post, 150);

    // The editor's defaults, which many a project leaves as they are.
    const std::string_view untouched = "---,BaseValue,MinValue,MaxValue\nSet.Health,500,0,1\n";
    EXPECT_EQ(read(untouched), "Set.Health=500");
    EXPECT_THAT(warnings_of(untouched, {.enforce_bounds = true}), HasSubstr("outside its bounds"));
}

TEST(AttributeTable, AnAmbiguousTableIsRefusedWithLineAndCause) {
    expect_errors(
        {{"---,BaseValue,MinValue,MaxValue\nA.B,0,150\n", "2: 'A.B' has fewer values"},
         {"---,BaseValue,MinValue,MaxValue\nA.B,1,5,0,150\n", "2: 'A.B' has more values"},
         {"---,BaseValue,MinValue,MaxValue,Info\nA.B,1,5,0,150,\n", "2: 'A.B' has more values"},
         {"---,BaseValue,MinValue,MaxValue\nA.B,,0,150\n", "2: 'A.B' has no BaseValue"},
         {"---,BaseValue,MinValue,MaxValue\nA.B,1,low,150\n", "2: 'low' in column 'MinValue'"},
         {"---,BaseValue\n,1\n", "2: the row has no name"},
         {"---,BaseValue\nA.B,1\na.b,2\n", "3: "},
         {"---,MinValue,MaxValue\nA.B,0,1\n", "1: the attribute table has no column BaseValue"}});
}

TEST(AttributeDefaults, ComeFromTheCurvesOfAGroupAtALevel) {
    const std::string_view table = "---,1,2\nHero.Set.Health,100,120\nOrc.Set.Health,40,50\n";
    EXPECT_THAT(read(table, {.defaults_group = "hero"}), testing::EndsWith("] Set.Health=100"));
    EXPECT_THAT(read(table, {.defaults_group = "Orc", .defaults_level = 2}),
                testing::EndsWith("] Set.Health=50"));
    EXPECT_THAT(warnings_of(table, {.defaults_group = "Orc", .defaults_level = 3}),
                StartsWith("3: level 3 is outside the keys"));
    EXPECT_EQ(read(table, {.defaults_group = "Elf"}), "0: no curve is in the group 'Elf'\n");
}

TEST(TableLimits, ThereMayBeMoreCurvesThanRulesOfOtherKinds) {
    std::string table = "---,1\n";
    for (int row = 0; row < 70'000; ++row) table += fmt::format("Row{0},{0}\n", row);
    LoadedRules loaded = load(table);
    ASSERT_EQ(lines_of(loaded.errors), "");
    loaded.rules.effects.push_back({.name = "Slow", .duration = from_curve("Row65535")});
    EXPECT_EQ(lines_of(check(loaded.rules)), "");
}

TEST(TableLimits, ATablePastOneIsRefused) {
    EXPECT_THAT(read("---" + repeated(",1", 16'384)), HasSubstr("limit of 16384 columns"));
    EXPECT_THAT(read("[{\"Tag\": " + repeated("[", 100'000)), HasSubstr("limit of 64 levels"));
    EXPECT_THAT(read("---,1\n" + repeated("A,1\n", 1'000'001)),
                StartsWith("1000002: the table is past the limit"));

    std::string bad_rows = "---,1\n";
    for (int row = 0; row < 5000; ++row) bad_rows += fmt::format("Row{},x\n", row);
    const LoadedRules loaded = load(bad_rows);
    ASSERT_EQ(loaded.errors.size(), 1001);
    EXPECT_EQ(loaded.errors.back().message, "more than 1000 errors; the rest are left out");
}

}  // namespace
}  // namespace ft::test
