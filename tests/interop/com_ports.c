// Emulates two behaviours of Windows' COM ports that Wine lacks: an open port cannot be opened a second time, and a
// driver takes time to cancel a read. Without them, the tests could not detect a port that is closed badly. This file
// is built into a DLL that morpion.exe loads, and it replaces three of the program's imported functions.

#include <string.h>
#include <wchar.h>
#include <windows.h>

// How long the emulated driver takes to cancel a read. This is a guess: no real driver was measured.
#define CANCEL_MS 100
#define PORTS 256

// For each COM port number, the handle that has the port open, or NULL if the port is free.
static HANDLE volatile holders[PORTS];

// Returns the number of the COM port that `path` names, or 0 for any other file.
static int port_number(const wchar_t *path) {
    const wchar_t *name = wcsrchr(path, L'\\');
    if (wcsncmp(path, L"\\\\.\\", 4) != 0 || wcsncmp(name, L"\\COM", 4) != 0) return 0;
    return wcstoul(name + 4, NULL, 10) % PORTS;
}

static HANDLE WINAPI open_alone(LPCWSTR path, DWORD access, DWORD sharing, LPSECURITY_ATTRIBUTES security,
                                DWORD creation, DWORD flags, HANDLE template) {
    int port = port_number(path);
    if (holders[port]) {
        SetLastError(ERROR_ACCESS_DENIED);
        return INVALID_HANDLE_VALUE;
    }
    HANDLE file = CreateFileW(path, access, sharing, security, creation, flags, template);
    if (port && file != INVALID_HANDLE_VALUE) holders[port] = file;
    return file;
}

static BOOL WINAPI close_and_free(HANDLE file) {
    for (int port = 1; port < PORTS; port++) {
        if (holders[port] == file) holders[port] = NULL;
    }
    return CloseHandle(file);
}

static DWORD WINAPI wait_and_cancel(void *file) {
    Sleep(CANCEL_MS);
    CancelIoEx(file, NULL);
    CloseHandle(file);
    return 0;
}

static BOOL WINAPI cancel_slowly(HANDLE file, LPOVERLAPPED operation) {
    // Duplicate the handle: the read may finish before the delayed cancel, and the original handle's value may then be
    // reused for another file.
    HANDLE copy, process = GetCurrentProcess();
    if (!DuplicateHandle(process, file, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)) return FALSE;
    return CloseHandle(CreateThread(NULL, 0, wait_and_cancel, copy, 0, NULL));
}

// Patches the program's import table so that the function `name` calls `replacement`. Returns whether that import was
// found.
static BOOL replace_import(const char *name, void *replacement) {
    BYTE *program = (BYTE *)GetModuleHandleW(NULL);
    IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
    DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    BOOL is_found = FALSE;
    for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(program + imports); library->Name; library++) {
        ULONG_PTR *entry = (void *)(program + library->OriginalFirstThunk);
        void **address = (void *)(program + library->FirstThunk);
        for (; *entry; entry++, address++) {
            if (IMAGE_SNAP_BY_ORDINAL(*entry)) continue;
            if (strcmp(((IMAGE_IMPORT_BY_NAME *)(program + *entry))->Name, name) != 0) continue;
            DWORD protection;
            VirtualProtect(address, sizeof *address, PAGE_READWRITE, &protection);
            *address = replacement;
            VirtualProtect(address, sizeof *address, protection, &protection);
            is_found = TRUE;
        }
    }
    return is_found;
}

// Installs the three replacements when the DLL is loaded. If an import is missing, the program fails to start, so that
// the tests cannot pass without the emulation.
BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *reserved) {
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    return replace_import("CreateFileW", open_alone) && replace_import("CloseHandle", close_and_free) &&
           replace_import("CancelIoEx", cancel_slowly);
}
