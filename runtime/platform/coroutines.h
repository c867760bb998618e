/* Switching stacks without a system call, on x86-64 and AArch64. Only one file may include this. */
#ifndef SCM_PLATFORM_COROUTINES_H
#define SCM_PLATFORM_COROUTINES_H

#pragma GCC visibility push(hidden)

/* The coroutine's stack is the memory below this. Each field is the stack pointer of a side that
 * is not running, with that side's registers pushed. */
typedef struct {
    void *caller, *own;
} ScmCoroutine;

/* Runs `function` until it returns or suspends itself. */
void scm_start_coroutine(ScmCoroutine *coroutine, void (*function)(ScmCoroutine *));
void scm_switch_stacks(void **save, void *other);

#define scm_suspend(coroutine) scm_switch_stacks(&(coroutine)->own, (coroutine)->caller)
#define scm_resume_coroutine(coroutine) scm_switch_stacks(&(coroutine)->caller, (coroutine)->own)

#define SCM_ASSEMBLY(name, body) \
    __asm__(".pushsection .text." #name ",\"ax\",%progbits\n.p2align 4\n.globl " #name \
            "\n.hidden " #name "\n.type " #name ",%function\n" #name ":\n" body \
            "\n.size " #name ",.-" #name "\n.popsection")

#if defined(__x86_64__)

#define SCM_SAVE \
    "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; mov %rsp, (%rdi);"
#define SCM_RESTORE "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret"

SCM_ASSEMBLY(scm_start_coroutine, SCM_SAVE "mov %rdi, %rbx; mov %rdi, %rsp; and $-16, %rsp;"
                                           "call *%rsi; mov (%rbx), %rsp;" SCM_RESTORE);
SCM_ASSEMBLY(scm_switch_stacks, SCM_SAVE "mov %rsi, %rsp;" SCM_RESTORE);

#elif defined(__aarch64__)

#define SCM_EACH_PAIR(op) \
    op " x19, x20, [sp]\n" op " x21, x22, [sp, 16]\n" op " x23, x24, [sp, 32]\n" \
    op " x25, x26, [sp, 48]\n" op " x27, x28, [sp, 64]\n" op " x29, x30, [sp, 80]\n" \
    op " d8, d9, [sp, 96]\n" op " d10, d11, [sp, 112]\n" op " d12, d13, [sp, 128]\n" \
    op " d14, d15, [sp, 144]\n"
#define SCM_SAVE "sub sp, sp, 160\n" SCM_EACH_PAIR("stp") "mov x9, sp\n str x9, [x0]\n"
#define SCM_RESTORE SCM_EACH_PAIR("ldp") "add sp, sp, 160\n ret"

SCM_ASSEMBLY(scm_start_coroutine, SCM_SAVE "mov x19, x0\n and x9, x0, -16\n mov sp, x9\n blr x1\n"
                                           "ldr x9, [x19]\n mov sp, x9\n" SCM_RESTORE);
SCM_ASSEMBLY(scm_switch_stacks, SCM_SAVE "mov sp, x1\n" SCM_RESTORE);

#else
#error "calling C needs x86-64 or AArch64"
#endif

#pragma GCC visibility pop

#endif
