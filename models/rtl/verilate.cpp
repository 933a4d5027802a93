#include "models/rtl/verilate.h"

#include <fmt/format.h>

#include <cstdlib>
#include <iterator>
#include <regex>
#include <sstream>

#include "sw/base/input_error.h"
#include "sw/tools/build_cache.h"
#include "sw/tools/own_program.h"
#include "sw/tools/tool.h"

namespace flitcube {
namespace {

using Words = std::vector<std::string>;

Words words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Rolled loops and short functions keep the compiler's time in step with the router's size.
constexpr const char* kVerilatorFlags =
    "--top-module flitcube_sim_top -Mdir verilated --no-timing -Wno-fatal -Wno-lint "
    "-Werror-USERERROR --x-assign fast --unroll-count 8 --output-split-cfuncs 2000 "
    "wrappers/flitcube_sim_top.sv";
constexpr const char* kTaggedFlags = "--sc --pins-bv 2 --prefix Vrouter --assert";
// With the macros that Yosys defines, and without Verilator's.
constexpr const char* kBuiltFlags =
    "--cc --prefix Vbuilt -GTAG_BITS=0 -DSYNTHESIS -DYOSYS -UVERILATOR -Uverilator -Uverilator3";
// These slow a small router down, and cut the C++ of a large one to a quarter.
constexpr const char* kLargeRouterFlags = " --expand-limit 4 --unroll-stmts 1";
// Noise at power-up would count as toggles.
constexpr const char* kCoverageFlags =
    " --coverage-line --coverage-toggle --x-initial 0 -GSPREAD_TAGS=1";
// By default Verilator leaves out wide vectors, deep buffers and names that start with `_`.
constexpr const char* kTraceFlags =
    " --trace --no-trace-params --trace-underscore --trace-max-array 4096 --trace-max-width 65536";
constexpr const char* kCompilerFlags = "-std=c++17 -fPIC -fvisibility=hidden -w -DVM_SC=1";

std::string verilator_flags(const RtlDesign& design) {
  const auto number = [&](const char* name) { return std::stoul(design.settings.at(name)); };
  const bool is_large =
      number("LINKS") * number("VNETS") * number("VCS") * (8 + number("FLIT_BYTES")) > 200;
  return std::string(kVerilatorFlags) + (is_large ? kLargeRouterFlags : "");
}

// Synthesis skips what these comments enclose, and Verilator does not.
SourceFiles as_synthesis_reads(SourceFiles files) {
  const auto comment = [](const std::string& word) {
    const std::string pragma = R"([ \t]*(synopsys|synthesis)[ \t]*)" + word;
    return std::regex("//" + pragma + R"(.*|/\*)" + pragma + R"([ \t]*\*/)");
  };
  const std::regex off = comment("translate_off"), on = comment("translate_on");
  for (auto& [name, text] : files) {
    if (text.find("translate_off") == text.npos) continue;
    text = std::regex_replace(std::regex_replace(text, off, " `ifndef SYNTHESIS "), on, " `endif ");
  }
  return files;
}

class Recipe {
 public:
  explicit Recipe(const RtlDesign& design)
      : design_(design), coverage_(std::getenv("FLITCUBE_RTL_COVERAGE") != nullptr) {}

  // All that the result depends on but the tools.
  std::string identity() const {
    return design_.identity() + fingerprint(shim_) + verilator_flags(design_) + tagged_flags() +
           kBuiltFlags + compiler_flags_;
  }

  std::filesystem::path build() const {
    const Context& context = *design_.context;
    const Tools tools{{"verilator", "verilator", context}, {"g++", "g++", context}};
    const auto fill = [&](const std::filesystem::path& folder) {
      verilate(tools, folder);
      compile(tools, folder);
    };
    return cached_folder("router", identity() + tools.identity(), fill, context) / "router.so";
  }

 private:
  struct Tools {
    Tool verilator;
    Tool compiler;

    std::string identity() const { return verilator.identity() + compiler.identity(); }
  };

  WorkPhase step(const char* text) const {
    return {*design_.context, fmt::format("building the RTL for {} links, once: {}",
                                          design_.settings.at("LINKS"), text)};
  }

  std::string tagged_flags() const {
    return std::string(kTaggedFlags) + (design_.is_traced ? kTraceFlags : "") +
           (coverage_ ? kCoverageFlags : "");
  }

  void verilate(const Tools& tools, const std::filesystem::path& folder) const {
    const WorkPhase phase = step("verilating (step 1 of 3)");
    write_sources(design_.wrappers(), folder / "wrappers");
    verilate_one(tools, folder, design_.sources, tagged_flags(), "the RTL");
    verilate_one(tools, folder, as_synthesis_reads(design_.sources), kBuiltFlags,
                 "the RTL as it is built, with TAG_BITS=0 and SYNTHESIS defined");
  }

  void verilate_one(const Tools& tools, const std::filesystem::path& folder,
                    const SourceFiles& sources, const std::string& flags, const char* what) const {
    write_sources(sources, folder / "user_rtl");
    const Words arguments = words_of(flags + " -I./user_rtl") + compile_order(sources, "user_rtl") +
                            words_of(verilator_flags(design_));
    // A Verilator that was built without SystemC demands these. Only its makefile, which we do not
    // use, takes their values.
    const ToolResult result =
        tools.verilator.run(arguments, folder, {"SYSTEMC_INCLUDE=unused", "SYSTEMC_LIBDIR=unused"});
    if (!result.ok) {
      throw InputError(fmt::format("Verilator cannot compile {}:", what) +
                       naming_originals(first_errors(result.output), "user_rtl", design_.rtl_dir));
    }
  }

  Words include_flags(const Tools& tools, const std::filesystem::path& folder) const {
    std::string root = tools.verilator.run_or_throw({"--getenv", "VERILATOR_ROOT"}, folder,
                                                    "Verilator does not run");
    root.erase(root.find_last_not_of('\n') + 1);
    return words_of(compiler_flags_) +
           Words{"-I" + root + "/include", "-I" + root + "/include/vltstd"};
  }

  // What all builds share takes longer to compile than most routers do.
  std::filesystem::path runtime(const Tools& tools, const Words& flags) const {
    const std::string key = fingerprint(shim_) + compiler_flags_ + tools.identity();
    const auto fill = [&](const std::filesystem::path& folder) {
      const WorkPhase phase = step("compiling Verilator's runtime (step 2 of 3)");
      const std::string failure =
          "g++ cannot compile Verilator's runtime (is libsystemc-dev installed?)";
      write_sources(shim_, folder);
      tools.compiler.run_or_throw(flags + words_of("-O1 -x c++-header common.h"), folder, failure);
      tools.compiler.run_or_throw(flags + words_of("-Og -c runtime.cc"), folder, failure);
    };
    return cached_folder("runtime", key, fill, *design_.context);
  }

  void compile(const Tools& tools, const std::filesystem::path& folder) const {
    const Words flags = include_flags(tools, folder);
    const std::filesystem::path shared = runtime(tools, flags);
    const WorkPhase phase = step("compiling (step 3 of 3)");
    std::string includes;
    for (const auto& file : std::filesystem::directory_iterator(folder / "verilated")) {
      if (file.path().extension() != ".cpp") continue;
      // Newer Verilators use this macro to refuse a second model in one unit.
      includes +=
          fmt::format("#undef VL_PCH_INCLUDED\n#include \"{}\"\n", file.path().filename().string());
    }
    write_sources({{"verilated_sources.h", includes}}, folder / "verilated");
    tools.compiler.run_or_throw(
        flags + words_of(coverage_ ? "-Og -DVM_COVERAGE=1" : "-O1") +
            words_of(design_.is_traced ? "-DVM_TRACE=1" : "") +
            Words{"-shared", "-pipe", "-s", "-Iverilated", "-include", shared / "common.h",
                  shared / "verilated_router.cc", shared / "runtime.o", "-o", "router.so"},
        folder, "g++ cannot compile what Verilator made of the RTL");
    std::filesystem::remove_all(folder / "verilated");
  }

  const RtlDesign& design_;
  bool coverage_;
  SourceFiles shim_ = shipped_folder("models/rtl/shim");
  std::string compiler_flags_ = kCompilerFlags + (' ' + shipped_files().at("systemc_flags"));
};

std::string prebuilt_name(const Recipe& recipe) {
  return cache_entry_name("router", recipe.identity()) + ".so";
}

}  // namespace

std::filesystem::path verilated_library(const RtlDesign& design) {
  const Recipe recipe(design);
  const auto beside = own_program().parent_path();
  for (const auto& prefix : {beside, beside.parent_path()}) {
    auto prebuilt = prefix / "lib/flitcube" / prebuilt_name(recipe);
    if (prefix.is_absolute() && matches_its_stamp(prebuilt)) return prebuilt;
  }
  return recipe.build();
}

void prebuild(const RtlDesign& design, const std::filesystem::path& folder) {
  const Recipe recipe(design);
  std::filesystem::create_directories(folder);
  copy_with_stamp(recipe.build(), folder / prebuilt_name(recipe));
}

}  // namespace flitcube
