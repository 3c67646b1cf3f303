#pragma once

// Commands are described as data, so that only Parser.cpp pays for CLI11's headers.

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace cordon::cli {

/// The status of every failure of Cordon's own.
constexpr int failureStatus = 125;

struct Parameter {
    enum class Kind { Flag, Optional, Required, Repeated };

    /// "--name" for an option, "NAME" for a positional argument.
    std::string name;
    Kind kind = Kind::Optional;
    std::string help;
    /// What help shows as an option's value.
    std::string valueName;
};

/// What the user typed, by parameter name.
class Arguments {
public:
    [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }
    [[nodiscard]] std::string value(const std::string& name,
                                    const std::string& otherwise = {}) const
    {
        return has(name) ? all(name).back() : otherwise;
    }
    [[nodiscard]] const std::vector<std::string>& all(const std::string& name) const
    {
        return given.at(name);
    }
    /// The tail, without a "--" that opens it.
    [[nodiscard]] std::vector<std::string> tailWords() const
    {
        return {tail.begin() + (!tail.empty() && tail.front() == "--" ? 1 : 0), tail.end()};
    }

    std::map<std::string, std::vector<std::string>> given;
    /// For a command with a `tail`: the words from the first that is not its own, with any "--".
    std::vector<std::string> tail;
};

struct Command {
    /// One word, or two for a member of a group: "audit list".
    std::string name;
    std::string help;
    std::vector<Parameter> parameters;
    /// Returns the exit status. Whatever it throws is printed, and the status is failureStatus.
    std::function<int(const Arguments&)> run;
    /// If set, the command takes further words untouched, and help describes them so.
    std::string tail;
};

using Commands = std::vector<Command>;

inline const Parameter jsonFlag{"--json", Parameter::Kind::Flag, "Print one JSON object a line"};
inline const Parameter sandboxName{"NAME", Parameter::Kind::Required, "The sandbox's name"};

/// Parses the command line and runs the command that it names.
int dispatch(const Commands& commands, const std::vector<std::string>& words);

/// Prints the page cordon(1).
void printManualPage(const Commands& commands);
/// Prints what could stand in place of the last of `words`, a line each. Nothing means a file.
void printCompletions(const Commands& commands, const std::vector<std::string>& words);

// A family of commands each.
void addSessionCommands(Commands& commands);
void addMcpCommand(Commands& commands);
void addServeCommand(Commands& commands);
void addSandboxCommands(Commands& commands);
void addIsolateCommand(Commands& commands);
void addMountCommands(Commands& commands);
void addPortCommand(Commands& commands);
void addSecretCommands(Commands& commands);
void addProjectCommands(Commands& commands);
void addApprovalCommands(Commands& commands);
void addChangeCommands(Commands& commands);
void addAuditCommands(Commands& commands);
void addVerifyCommand(Commands& commands);
void addExportCommand(Commands& commands);
void addReceiptCommand(Commands& commands);
void addPrivacyCommands(Commands& commands);
void addUsageCommand(Commands& commands);
void addMonitorCommands(Commands& commands);
void addPolicyCommands(Commands& commands);
void addReplayCommand(Commands& commands);
void addAgentCommands(Commands& commands);
void addImageCommands(Commands& commands);
void addDiskCommands(Commands& commands);
void addHostCommands(Commands& commands);
void addEngineCommands(Commands& commands);
void addDemoCommand(Commands& commands);

} // namespace cordon::cli
