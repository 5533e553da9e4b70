// Two habits of Windows' COM ports that Wine lacks, and without which a port that is closed badly does no harm:
// a port that is open is refused to a second opening, and a driver takes time to cancel a read.
// This goes into a library that morpion.exe loads, and takes the place of three of the program's imports.

#include <string.h>
#include <wchar.h>
#include <windows.h>

// A guess: no driver was measured.
#define CANCEL_MS 100
#define PORTS 256

// For each port's number, the handle that has it open.
static HANDLE volatile holders[PORTS];

// 0 for any other file.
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
    // A copy, since the read may end by itself meanwhile, and the handle's number go to another file.
    HANDLE copy, process = GetCurrentProcess();
    if (!DuplicateHandle(process, file, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)) return FALSE;
    return CloseHandle(CreateThread(NULL, 0, wait_and_cancel, copy, 0, NULL));
}

// Whether the program imports a function of that name.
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

// A program that no longer imports one of these fails to start, so that the tests do not pass for nothing.
BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *reserved) {
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    return replace_import("CreateFileW", open_alone) && replace_import("CloseHandle", close_and_free) &&
           replace_import("CancelIoEx", cancel_slowly);
}
