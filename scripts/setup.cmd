@echo off
rem The Windows form of `setup`.
setlocal
rem Without this, a `python` in the working folder would come first.
set NoDefaultCurrentDirectoryInExePath=1
set found=
call :try "%~dp0..\.venv\Scripts\python.exe"
if defined PYTHON call :try "%PYTHON%"
if not defined PYTHON call :try py
if not defined PYTHON call :try python
if not defined found (
    echo intently needs Python 3.11 or later. Install one, or name it in PYTHON. 1>&2
    exit /b 1
)
"%found%" "%~dp0environment.py" %*
exit /b %errorlevel%

:try
if defined found exit /b 0
"%~1" -c "import sys; sys.exit(sys.version_info < (3, 11))" <NUL >NUL 2>NUL
if %errorlevel% equ 0 set "found=%~1"
exit /b 0
