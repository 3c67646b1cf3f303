#include "app/cli/Command.h"
#include "app/cli/Output.h"
#include "engine/base/Text.h"

#include <fcntl.h>
#include <unistd.h>

#include <iostream>

int main(int argc, char** argv)
try {
    using namespace cordon::cli;

    // A closed standard stream would be taken by the engine's socket, and read or written as such.
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; ++standard) {
        if (fcntl(standard, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return failureStatus;
    }
    const std::vector<std::string> words{argv + 1, argv + argc};
    for (const std::string& word : words) {
        if (cordon::validUtf8(word) != word) {
            say("an argument is not UTF-8 text: " + word);
            return failureStatus;
        }
    }
    Commands commands;
    for (const auto add :
         {addSessionCommands, addProjectCommands, addSandboxCommands, addIsolateCommand,
          addMountCommands,   addPortCommand,     addSecretCommands,  addApprovalCommands,
          addChangeCommands,  addAuditCommands,   addVerifyCommand,   addExportCommand,
          addReceiptCommand,  addPrivacyCommands, addUsageCommand,    addMonitorCommands,
          addPolicyCommands,  addReplayCommand,   addAgentCommands,   addImageCommands,
          addDiskCommands,    addHostCommands,    addEngineCommands,  addMcpCommand,
          addServeCommand,    addDemoCommand})
        add(commands);
    // The first two are for the installation's own use.
    int status = 0;
    if (words == std::vector<std::string>{"--manual-page"})
        printManualPage(commands);
    else if (words.size() > 1 && words[0] == "--complete")
        printCompletions(commands, {words.begin() + 1, words.end()});
    else
        status = dispatch(commands, words);
    if (!std::cout.flush()) {
        say("cannot write to standard output");
        return failureStatus;
    }
    return status;
} catch (const std::exception& error) {
    cordon::cli::say(error.what());
    return cordon::cli::failureStatus;
}
